"""Trials without a body: the robot's front ends and selectors, many trials at once.

Every trial runs like the robot's first. A selector that is cleared between trials starts at the
first onset. Any other starts from rest a foreperiod earlier, with the wait channel salient, which
brings it to the state in which the robot's selector, never reset, meets each stimulus.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from bgswitch.agent.front_ends.front_end import FrontEnd, Pathways
from bgswitch.common.errors import require_range
from bgswitch.common.jit import Array
from bgswitch.envs.trials.design import Timing, scored
from bgswitch.envs.trials.stimulus import ABSENT, NEUTRAL, RELEVANT_PART, Percept
from bgswitch.selection import Selector, Switch, start

SORTED_AT_ONCE = 65_536
LANES = 1024
SHARED_FROM = 64  # trials for each condition, from which a condition gets a batch to itself
STEPS_AT_ONCE = 64
FRONT_END, SELECTOR = 1, 2  # purposes of a seed


class Stimuli(NamedTuple):
    """A table of trials as arrays. Make it once, and `decide` on it as often as needed."""

    target: Array
    distractor: Array
    attend: Array
    manual: Array
    soa: Array
    participant: Array

    @classmethod
    def of(cls, trials: pd.DataFrame) -> "Stimuli":
        def codes(column: str) -> Array:
            return trials[column].cat.codes.to_numpy()

        parts = np.array([RELEVANT_PART[task] for task in trials["task"].cat.categories], np.int8)
        return cls(
            codes("target"),
            np.where(codes("distractor") < 0, np.int8(NEUTRAL), codes("distractor")),
            parts[codes("task")],
            (trials["mode"] == "manual").to_numpy(),
            trials["soa"].to_numpy(),
            trials["participant"].to_numpy(),
        )

    def at(self, rows: Array | slice) -> "Stimuli":
        return Stimuli(*(column[rows] for column in self))

    def percept(self, target_on: Array, distractor_on: Array) -> Percept:
        shown = np.empty((len(self.target), 2), np.int64)
        lanes, attend = np.arange(len(shown)), self.attend.astype(np.int64)
        shown[lanes, attend] = np.where(target_on, self.target, ABSENT)
        shown[lanes, 1 - attend] = np.where(distractor_on, self.distractor, ABSENT)
        return Percept(shown, attend, self.manual)


def run_trials(
    front_end: FrontEnd,
    selector: Selector | None,
    trials: pd.DataFrame,
    timing: Timing | None = None,
    dt: float = 0.001,
    seed: int = 0,
) -> pd.DataFrame:
    """`trials`, from a design's `schedule`, with responses and times.

    With no selector, the front end's own decides. With no body, `rt` is the decision time.
    """
    front_end.require_tasks(trials["task"].unique())
    responses = len(trials["target"].cat.categories)
    selector = selector or front_end.own_selector()
    batch = Batch(front_end, selector, responses, timing or Timing(), dt, seed)
    table = scored(trials, *batch.decide(Stimuli.of(trials)))
    table["decision_time"] = table["rt"]
    return table


@dataclass(frozen=True)
class Batch:
    """The inner loop of `run_trials` and of fits. Onsets are rounded to whole steps."""

    front_end: FrontEnd
    selector: Selector
    responses: int
    timing: Timing
    dt: float = 0.001
    seed: int = 0

    def decide(self, stimuli: Stimuli) -> tuple[Array, Array]:
        """Each trial's choice (or -1) and its time from the relevant part's onset (or NaN)."""
        require_range("dt", self.dt, 1e-5, 0.05)
        choice, time = np.empty(len(stimuli.soa), np.int8), np.empty(len(stimuli.soa))
        runs = self._in_order if self.front_end.carries_over else self._in_any_order
        for rows, chosen, decided in runs(stimuli):
            choice[rows], time[rows] = chosen, decided
        return choice, time

    def _in_any_order(self, stimuli: Stimuli) -> Iterator[tuple[Array, Array, Array]]:
        for first in range(0, len(stimuli.soa), SORTED_AT_ONCE):
            part = stimuli.at(slice(first, first + SORTED_AT_ONCE))
            for number, (rows, runs, owner) in enumerate(self._groups(part)):
                pathways = self._pathways(part.at(runs), first, number)
                switch = self._switch(len(rows), first, number)
                yield first + rows, *self._trial(pathways, switch, part.at(runs), owner)

    def _groups(self, stimuli: Stimuli) -> Iterator[tuple[Array, Array, Array | slice]]:
        """Trials that race together, those that the pathways run, and which run each one reads."""
        everyone = slice(None)
        code = pd.factorize(stimuli.soa)[0] * 4 + stimuli.attend * 2 + stimuli.manual
        code = (code * 8 + stimuli.target) * 8 + stimuli.distractor
        order = np.argsort(code.astype(np.min_scalar_type(-int(code.max()) - 1)), kind="stable")
        conditions = np.split(order, np.flatnonzero(np.diff(code[order])) + 1)
        if not self.front_end.noisy and len(order) >= SHARED_FROM * len(conditions):
            for rows in conditions:
                yield rows, rows[:1], everyone
            return
        for rows in np.split(order, range(LANES, len(order), LANES)):
            if self.front_end.noisy:
                yield rows, rows, everyone
            else:
                _, firsts, owner = np.unique(code[rows], return_index=True, return_inverse=True)
                yield rows, rows[firsts], owner

    def _in_order(self, stimuli: Stimuli) -> Iterator[tuple[Array, Array, Array]]:
        """Each participant is a lane. One who has finished repeats a trial, unrecorded."""
        order = np.argsort(stimuli.participant, kind="stable")
        _, firsts, counts = np.unique(stimuli.participant[order], True, return_counts=True)
        pathways = self._pathways(stimuli.at(order[firsts]))
        switch = self._switch(len(firsts))
        for place in range(counts.max(initial=0)):
            rows, real = order[firsts + np.minimum(place, counts - 1)], place < counts
            switch.clear()
            choice, time = self._trial(pathways, switch, stimuli.at(rows), slice(None))
            yield rows[real], choice[real], time[real]

    def _pathways(self, stimuli: Stimuli, *purpose: int) -> Pathways:
        lanes = len(stimuli.soa)
        made = self.front_end.start(self.responses, lanes, self.dt, self.seed, FRONT_END, *purpose)
        made.settle(stimuli.percept(np.zeros(lanes, bool), np.zeros(lanes, bool)))
        return made

    def _switch(self, lanes: int, *purpose: int) -> Switch:
        channels = self.front_end.channels(self.responses, self.selector)
        return start(self.selector, channels, lanes, self.dt, self.seed, (SELECTOR, *purpose))

    def _trial(
        self, pathways: Pathways, switch: Switch, stimuli: Stimuli, owner: Array | slice
    ) -> tuple[Array, Array]:
        """One trial in every lane. Steps count from the first onset."""
        dt, timing, lanes = self.dt, self.timing, len(stimuli.soa)
        soa = np.rint(stimuli.soa / dt).astype(np.int64)
        target_at, distractor_at = np.maximum(-soa, 0), np.maximum(soa, 0)
        deadline = target_at + int(timing.deadline / dt + 1e-6)
        hidden_at = target_at + round(timing.exposure / dt) if timing.exposure else deadline
        early = 0 if self.selector.cleared_between_trials else round(timing.foreperiod / dt)
        changes = np.unique(np.concatenate([[-early, 0], target_at, distractor_at, hidden_at]))
        pathways.busy[:] = True
        for step, steps, changed in _stretches(changes, int(deadline.max())):
            if changed:
                on = step < hidden_at
                percept = stimuli.percept(on & (step >= target_at), on & (step >= distractor_at))
                waiting = self.front_end.waiting(np.full(lanes, step >= 0), step >= target_at)
            if step == 0:
                pathways.begin(np.ones(lanes, bool))
            salience = np.zeros((steps, lanes, switch.gate.shape[1]))
            pathways.run(percept, salience)
            salience[:, :, self.responses : self.responses + 1] = waiting[:, None]
            if switch.race(salience[:, owner], responses=self.responses) and step >= 0:
                break
            if step >= 0 and lanes == len(switch.choice) and isinstance(owner, slice):
                pathways.busy[:] = switch.choice < 0
        since_onset = switch.decision_time - early * dt
        time = (since_onset - target_at[owner] * dt).round(9)
        late = ~(time <= timing.deadline)
        time[late] = since_onset[late] = np.nan
        if self.front_end.carries_over:
            pathways.end(np.ones(lanes, bool), since_onset)
        return np.where(late, -1, switch.choice), time


def _stretches(changes: Array, end: int) -> Iterator[tuple[int, int, bool]]:
    """Start and length of runs of steps with one screen, and whether that screen is new."""
    edges = [*changes[changes < end].tolist(), end]
    for first, stop in pairwise(edges):
        for step in range(first, stop, STEPS_AT_ONCE):
            yield step, min(STEPS_AT_ONCE, stop - step), step == first
