"""Learning from outcomes: the delta rule for any selector, and dopamine's rule for circuits.

A reward counts by its place between the worst and the best so far, so its unit and offset do not
matter. A selector that stopped acting would never learn better, so the weights are lifted together
whenever they would leave the strongest bid weaker than it came.
"""

from typing import Any

import numpy as np

from bgswitch.common.errors import require_range
from bgswitch.common.jit import Array, clip, helper, kernel
from bgswitch.selection.columns import Columns

SIGNALS = ("value", "prediction_error", "weight", "d1_weight", "d2_weight")
VALUE, ERROR, WEIGHT, D1_WEIGHT, D2_WEIGHT = range(len(SIGNALS))
PATIENCE = 5
"""If more outcomes than this are all alike, they count as poor, so that others get a try."""

_OF_ALL = ("learning_rate", "forgetting", "burst_gain", "dip_gain", "initial_value", "value_weight")
_OF_CIRCUITS = ("critic_rate", "weight_limit")
_RULE = np.dtype([(name, float) for name in (*_OF_ALL, *_OF_CIRCUITS, "by_dopamine")])
_REWARDS = np.dtype([("worst", float), ("best", float), ("count", np.int64)])


class Learning:
    """What each lane has learned, in `table`: (batch, signals, channels).

    `lifted` is the same, with the weights that are in force for the latest bids.
    """

    def __init__(self, lanes: Columns, channels: int) -> None:
        self.table = np.ones((len(lanes), len(SIGNALS), channels))
        self.table[:, VALUE], self.table[:, ERROR] = lanes.initial_value[:, None], 0
        # While all rewards are alike they may yet prove the worst or the best, so both are learned.
        self._learned, self._if_best = self.table.copy(), self.table.copy()
        self.lifted = self.table.copy()
        self._rewards = np.full(len(lanes), np.array((np.inf, -np.inf, 0), _REWARDS))
        self.weighs_saliences = False
        self.retune(lanes)
        self.shown = [VALUE, ERROR]
        self.shown += [] if self._rules["by_dopamine"].all() else [WEIGHT]
        self.shown += [D1_WEIGHT, D2_WEIGHT] if self._rules["by_dopamine"].any() else []

    def retune(self, lanes: Columns) -> None:
        for each in lanes.selectors:
            name = "initial_value, a share of the way from the worst reward to the best,"
            require_range(name, each.initial_value, 0, 1)
        self._rules = np.zeros(len(lanes), _RULE)
        is_circuit = bool(lanes.selectors[0].stimulable)
        for name in _OF_ALL + _OF_CIRCUITS * is_circuit:
            self._rules[name] = getattr(lanes, name)
        self._rules["by_dopamine"] = is_circuit and lanes.learning_rule == "dopamine"
        self.weighs_saliences |= not self._rules["by_dopamine"].all()

    def expect(self, worst: float, best: float) -> None:
        self._rewards["worst"], self._rewards["best"] = worst, best

    def update(self, choice: Array, reward: Array) -> None:
        """`choice` is -1 in a lane that has no outcome."""
        tables = self.table, self._learned, self._if_best
        _update(tables, self._rules, self._rewards, choice, reward)

    def lift(self, bids: Array, highest: Array) -> None:
        """`bids` is (batch or 1, channels), or empty if they are too noisy to rank.

        The delta rule takes no lane's weighted bid above its `highest`.
        """
        _lift(self.table, self._rules, bids, highest, self.lifted)


@kernel
def _update(tables: tuple, rules: Array, rewards: Array, choice: Array, reward: Array) -> None:
    for lane in range(len(rules)):
        table, learned, if_best = tables[0][lane], tables[1][lane], tables[2][lane]
        rule, seen, chosen, earned = rules[lane], rewards[lane], choice[lane], reward[lane]
        if chosen < 0 or rule["learning_rate"] == 0:
            continue
        if earned < seen["worst"] == seen["best"]:
            _copy(if_best, learned)
        seen["worst"], seen["best"] = min(seen["worst"], earned), max(seen["best"], earned)
        seen["count"] += 1
        span = seen["best"] - seen["worst"]
        _teach(learned, rule, chosen, (earned - seen["worst"]) / span if span else 0.0)
        if not span:
            _teach(if_best, rule, chosen, 1.0)
        if span or seen["count"] > PATIENCE:
            _copy(learned, table)


@helper
def _teach(table: Array, rule: Any, chosen: int, outcome: float) -> None:
    for channel in range(table.shape[1]):
        for row in range(len(table) * (channel != chosen)):
            naive = rule["initial_value"] if row == VALUE else 1.0
            table[row, channel] += rule["forgetting"] * (naive - table[row, channel])
        table[ERROR, channel] = 0
    learned = table[:, chosen]
    error = outcome - learned[VALUE]
    learned[ERROR] = error * (rule["burst_gain"] if error > 0 else rule["dip_gain"])
    if rule["by_dopamine"]:
        _opponent_actors(learned, rule)
    else:
        _delta_rule(learned, rule)


@helper
def _delta_rule(learned: Array, rule: Any) -> None:
    learned[VALUE] += rule["learning_rate"] * learned[ERROR]
    learned[WEIGHT] = max(1 + rule["value_weight"] * (learned[VALUE] - rule["initial_value"]), 0)


@helper
def _opponent_actors(learned: Array, rule: Any) -> None:
    """OpAL (Collins & Frank 2014), with its two actors as the weights into D1 and D2."""
    change, limit = rule["learning_rate"] * learned[ERROR], rule["weight_limit"]
    learned[VALUE] += rule["critic_rate"] * learned[ERROR]
    learned[D1_WEIGHT] = clip(learned[D1_WEIGHT] * (1 + change), 1 / limit, limit)
    learned[D2_WEIGHT] = clip(learned[D2_WEIGHT] * (1 - change), 1 / limit, limit)


@helper
def _copy(source: Array, target: Array) -> None:
    for row in range(len(source)):
        for channel in range(source.shape[1]):
            target[row, channel] = source[row, channel]


@kernel
def _lift(tables: Array, rules: Array, bids: Array, highest: Array, weights: Array) -> None:
    """With no `bids`, any channel may be the only one that bids."""
    for lane in range(len(tables)):
        table, by_dopamine = tables[lane], rules[lane]["by_dopamine"]
        row = D1_WEIGHT if by_dopamine else WEIGHT
        if len(bids):
            own = bids[min(lane, len(bids) - 1)]
            lift, no_go = _needed_by_leader(own, table[row], table[D2_WEIGHT])
        else:
            lift, no_go = _needed_by_all(table[row], table[D2_WEIGHT])
        _copy(table, weights[lane])
        strongest = 0.0
        for channel in range(table.shape[1]):
            weights[lane, row, channel] += lift
            weights[lane, D2_WEIGHT, channel] /= no_go
            if len(bids):
                strongest = max(strongest, own[channel] * weights[lane, WEIGHT, channel])
        if strongest > highest[lane] and not by_dopamine:
            for channel in range(table.shape[1]):
                weights[lane, WEIGHT, channel] *= highest[lane] / strongest


@helper
def _needed_by_leader(bids: Array, go: Array, no_go: Array) -> tuple[float, float]:
    """What to add to `go`, and divide `no_go` by, for some bid to match the strongest given."""
    strongest, least, leader = 0.0, np.inf, -1
    for channel in range(len(bids)):
        strongest = max(strongest, bids[channel])
    for channel in range(len(bids)):
        needed = strongest / bids[channel] - go[channel] if bids[channel] > 0 else np.inf
        if needed < least:
            least, leader = needed, channel
    return (max(least, 0.0), max(no_go[leader], 1.0)) if leader >= 0 else (0.0, 1.0)


@helper
def _needed_by_all(go: Array, no_go: Array) -> tuple[float, float]:
    lift, most = 0.0, 1.0
    for channel in range(len(go)):
        lift, most = max(lift, 1 - go[channel]), max(most, no_go[channel])
    return lift, most
