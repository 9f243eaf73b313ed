"""Episodes in batches: every selector meets the same seeds."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from bgswitch.agent.forager import Forager
from bgswitch.common.jit import Array
from bgswitch.scenarios.files import LEARNING
from bgswitch.scenarios.loop import Loop
from bgswitch.selection import Selector
from bgswitch.studies.benchmark.plan import Plan, Use

Measures = dict[str, Array]
SOURCE = {  # the built-in scenario that was made for each
    "dithers_per_min": "buridan",
    "switches_per_min": "buridan",
    "interruption_s": "ambush",
    "false_alarm_rate": "ambush",
}
SEEDS_FOR_LUCK = 4  # times as many where one draw, at a dangerous trough, decides an episode
AVERAGED = (
    *("well_being", "survived", "survival_s", "stalled_share", "idle_share", "flickers_per_min"),
    *("vigour", "unclean_share"),
)


@dataclass(frozen=True)
class Contender:
    """A selector, and the values of the salience curve that it runs with."""

    selector: Selector
    curve: Mapping[str, float] = field(default_factory=dict)
    forager: type[Forager] = Forager
    """A batch has one kind, which is its first robot's."""

    def but(self, values: Mapping[str, float]) -> "Contender":
        """With other values of keys such as `selector.gain` and `agent.ceiling`."""
        tables: dict[str, dict[str, float]] = {"selector": {}, "agent": dict(self.curve)}
        for key, value in values.items():
            table, _, name = key.partition(".")
            tables[table][name] = value
        return replace(
            self, selector=self.selector.but(**tables["selector"]), curve=tables["agent"]
        )


def episodes(scenario: Any, robots: Sequence[Contender], seeds: Sequence[int]) -> Measures:
    """Each numeric measure, as (robots, seeds)."""
    own = scenario.selector
    learning = {key: getattr(own, key) for key in LEARNING if own.learning_rate}
    parts = [(each.selector.but(**learning), scenario.agent.but(**each.curve)) for each in robots]
    lanes = [(*part, seed) for part in parts for seed in seeds]
    size, batches = len(lanes) if scenario.body == "kinematic" else 1, []
    for first in range(0, len(lanes), size):
        selectors, drives, their_seeds = zip(*lanes[first : first + size], strict=True)
        agent = robots[0].forager(scenario, selectors, drives, their_seeds, scenario.behaviours)
        meter: Any = Loop(scenario, their_seeds, agent=agent).finish()
        batches.append(meter.columns())
    found = {
        name: np.concatenate([each[name] for each in batches], dtype=float).reshape(len(robots), -1)
        for name in batches[0]
        if name not in ("fate", "stall_cause")
    }
    return found | {"unclean_share": found["distorted_share"] + found["multiple_share"]}


def mean_well_being(
    plan: Plan, names: Iterable[str], robots: Sequence[Contender], seeds: int, use: Use, *draw: int
) -> Array:
    """Each robot's, over the named scenarios. This is all that tuning sees."""
    means = []
    for name in names:
        count = seeds * (SEEDS_FOR_LUCK if plan.scenarios[name].is_dangerous else 1)
        scenario, drawn = plan.draw(name, count, use, *draw)
        means.append(episodes(scenario, robots, drawn)["well_being"].mean(axis=1))
    return np.mean(means, axis=0)


def score(plan: Plan, name: str, robots: Sequence[Contender], arenas: int) -> Measures:
    """A scenario's measures, as (robots, arenas, seeds)."""
    drawn = [plan.draw(name, plan.effort.seeds_per_arena, Use.SCORING, n) for n in range(arenas)]
    runs = [episodes(scenario, robots, seeds) for scenario, seeds in drawn]
    return {key: np.stack([run[key] for run in runs], axis=1) for key in runs[0]}


def overall(plan: Plan, scores: dict[str, Measures]) -> Measures:
    """The main measures: each from the scenario that was made for it, or averaged over all."""

    def mean(key: str) -> Array:
        return np.ma.masked_invalid([each[key] for each in scores.values()]).mean(0).filled(np.nan)

    own = {key: scores[name][key] if plan.built_in else mean(key) for key, name in SOURCE.items()}
    return {key: mean(key) for key in AVERAGED} | own


def on_body(plan: Plan, robot: Contender, body: str) -> Measures:
    """The main measures on either body, in the arenas as written and on the same seeds."""
    drawn = {
        name: plan.draw(name, plan.effort.body_episodes, Use.BODIES) for name in plan.scenarios
    }
    runs = {
        name: episodes(each.but(body=body), [robot], seeds) for name, (each, seeds) in drawn.items()
    }
    return overall(plan, runs)
