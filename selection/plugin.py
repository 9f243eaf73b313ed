"""A batch of selectors that are written in plain NumPy."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from bgswitch.common.jit import Array, kernel
from bgswitch.common.noise import Seed
from bgswitch.selection.choice import selected_by
from bgswitch.selection.columns import Columns
from bgswitch.selection.lane_noise import LaneGenerator, SharedDrawError
from bgswitch.selection.numpy_runner import Group, NumpyRunner
from bgswitch.selection.selector import Names, Selector
from bgswitch.selection.switch import Lanes, Purposes, Switch


class PluginSwitch(Switch):
    def __init__(
        self, lanes: Columns, channels: Names, dt: float, seed: Seed, purpose: Purposes, noisy: bool
    ) -> None:
        super().__init__(lanes, channels, dt, seed, purpose, noisy)
        self._runner = runner = NumpyRunner(f"The selector {self.selector.name!r}", len(channels))
        selectors = [lanes.selectors[owner] for owner in lanes.owners.tolist()]
        # Objects cannot be put back as they were, so each such lane is stepped, or not, by itself.
        sample = runner.at_rest(self.selector.among(channels), 1)
        apart = any(value.dtype == object for value in sample.values())
        runs = [(selector, 1) for selector in selectors] if apart else _runs(selectors)
        runner.start([(selector.among(channels), size) for selector, size in runs])
        self._steps = np.zeros(len(lanes), np.int64)
        self._keys = self._streams.copy()
        self._rngs: dict[tuple[int, int], LaneGenerator] = {}
        state = runner.groups[0].state
        self._shown = [key for key in state if state[key].shape[1:] == (len(channels),)]
        if missing := set(self.selector.learned) - set(state):
            raise runner.fault(
                f"lists {missing.pop()!r} as learned, but `start` returns no such key"
            )

    def retune(self, selector: Selector) -> None:
        super().retune(selector)
        for group in self._runner.groups:
            group.part = selector.among(self.channels)

    def _snapshot(self) -> Array:
        rows = np.empty((len(self.gate), len(self._shown), len(self.channels)))
        with self._runner.blamed():
            for group in self._runner.groups:
                for row, name in enumerate(self._shown):
                    rows[group.lanes, row] = group.state[name]
        return rows

    def _read(self, snapshots: Array) -> dict[str, Array]:
        return {name: snapshots[..., row, :] for row, name in enumerate(self._shown)}

    def _run(
        self, rows: Array, hold: int, responses: int, limit: Array | None, current: dict[str, Array]
    ) -> None:
        total, runner = len(rows) * hold, self._runner
        left = np.full(len(self.gate), total) if limit is None else limit.clip(max=total)
        if responses:
            left[self.choice >= 0] = 0
        gate, row = np.empty_like(self.gate), np.empty_like(self.gate)
        running, busy = len(left), runner.groups
        status = self.gate, self.selected, self.choice, self._raced, self._streams, self._steps
        with runner.blamed():
            for step in range(total):
                if (still := int(np.count_nonzero(left))) < running:
                    running, busy = still, runner.park(left == 0)
                if not running:
                    break
                if step % hold == 0:
                    row[:] = rows[step // hold]
                for group in busy:
                    if not self._step(group, row, gate):
                        selectors = [self._selector_of(lane) for lane in group.indices]
                        for alone in runner.split(group, selectors):
                            if left[alone.lanes.start]:
                                self._step(alone, row, gate)
                        busy = runner.park(left == 0)
                if not _note(gate, row, self._lanes.selected_at, status, left, responses):
                    raise runner.fault("returned gates that are NaN or outside 0 to 1")
            if running < len(left):
                runner.unpark()

    def _step(self, group: Group, row: Array, gate: Array) -> bool:
        """Returns False, with the state as it was, if its noise needs the lanes one by one."""
        lanes, place = group.lanes, (group.lanes.start, group.size)
        if (rng := self._rngs.get(place)) is None:
            rng = self._rngs[place] = LaneGenerator(self._keys[lanes])
        rng.steps, rng.draws = self._steps[lanes], 0
        before = {key: group.state[key].copy() for key in self._runner.keys if group.size > 1}
        try:
            salience = row[lanes] * group.part.gain
            gate[lanes] = self._runner.step(group, "gates", salience, self._substep, rng)
        except SharedDrawError:
            group.state.update(before)
            return False
        return True

    def _selector_of(self, lane: int) -> Selector:
        return self._lanes.selectors[self._lanes.owners[lane]].among(self.channels)

    def _learn(self, choice: Array, reward: Array) -> None:
        super()._learn(choice, reward)
        marked = 1.0 * (choice[:, None] == np.arange(len(self.channels)))
        with self._runner.blamed():
            for group in self._runner.groups:
                group.part.learn(group.state, marked[group.lanes], reward[group.lanes, None])

    def _rest(self, lanes: Lanes) -> None:
        cleared = np.zeros(len(self.gate), bool)
        cleared[lanes] = True
        for group in self._runner.groups:
            others = ~cleared[group.lanes]
            with self._runner.blamed():
                for name, value in self._runner.at_rest(group.part, group.size).items():
                    if name not in group.part.learned:
                        value[others] = group.state[name][others]
                        group.state[name] = value


def _runs(selectors: Sequence[Selector]) -> list[tuple[Selector, int]]:
    """The batch as selectors and their numbers of lanes, in as few pieces as possible."""
    runs = [(selector, len(list(same))) for selector, same in groupby(selectors)]
    if len(runs) == 1 or not selectors[0].batched_parameters:
        return runs
    columns = {
        name: np.array([[getattr(selector, name)] for selector in selectors])
        for name, value in selectors[0]
        if any(getattr(selector, name) != value for selector, _ in runs)
    }
    return [(selectors[0].model_copy(update=columns), len(selectors))]


@kernel
def _note(
    new: Array,
    salience: Array,
    level: Array,
    status: tuple[Array, ...],
    left: Array,
    responses: int,
) -> bool:
    """Take the gates of the lanes that have steps left. Returns False if one is not 0 to 1."""
    gate, selected, choice, raced, streams, steps = status
    for lane in range(len(gate)):
        if not left[lane]:
            continue
        for channel in range(gate.shape[1]):
            if not 0 <= new[lane, channel] <= 1:
                return False
            gate[lane, channel] = new[lane, channel]
        winner = selected_by(gate[lane], level[lane], salience[lane], selected[lane], streams[lane])
        selected[lane] = winner
        left[lane] -= 1
        steps[lane] += 1
        raced[lane] += responses > 0
        if 0 <= winner < responses:
            choice[lane], left[lane] = winner, 0
    return True
