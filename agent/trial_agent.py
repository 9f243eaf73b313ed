"""The agent of the reaction-time tasks: perception, a front end and a selector."""

from collections.abc import Mapping, Sequence

import numpy as np

from bgswitch.agent.front_ends import FrontEnd
from bgswitch.agent.perception import Reader
from bgswitch.agent.trial_batch import FRONT_END, SELECTOR
from bgswitch.common.jit import Array
from bgswitch.common.noise import Seed
from bgswitch.envs.trials.stimulus import ABSENT, RELEVANT_PART, TASKS, Percept
from bgswitch.selection import Selector, start

STEP = 0.001
_PARTS = np.array([RELEVANT_PART[task] for task in TASKS])


class TrialAgent:
    """A batch of agents, one for each selector given. `dt` is the environment's step.

    A selected response is commanded from the millisecond of its selection. A selector that is
    `cleared_between_trials` runs from the first onset to the feedback; any other is never reset.
    """

    def __init__(
        self,
        front_end: FrontEnd,
        selectors: Sequence[Selector],
        responses: int,
        dt: float = 0.01,
        seed: Seed = 0,
    ) -> None:
        batch, channels = len(selectors), front_end.channels(responses, selectors[0])
        self.switch = start(selectors, channels, dt=STEP, seed=seed, purpose=(SELECTOR,))
        self._front_end, self._responses = front_end, responses
        self._pathways = front_end.start(responses, batch, STEP, seed, FRONT_END)
        self._rows = np.zeros((round(dt / STEP), batch, channels))
        self._selected = np.zeros((len(self._rows) + 1, batch), np.int64)
        self._begun, self._relevant_seen = np.zeros((2, batch), bool)
        self._time, self._decided = np.zeros(batch), np.full(batch, np.nan)
        self._seen: list[bytes] | None = None
        self._reader = Reader(batch)
        self._activity = np.hstack(list(self._pathways.signals().values())).astype(float)
        self.recorded = {
            "salience": self._rows[-1],
            "gate": self.switch.gate,
            "activity": self._activity,
        }

    def act(self, observation: Mapping[str, Array]) -> Array:
        """Observations with a batch axis in, commands (batch, responses) out."""
        self._perceive(observation)
        rows, selected, switch = self._rows, self._selected, self.switch
        rows[:] = 0
        self._pathways.run(self._percept, rows)
        rows[:, :, self._responses : self._responses + 1] = self._waiting[:, None]
        np.concatenate(list(self._pathways.signals().values()), axis=1, out=self._activity)
        selected[0] = switch.selected
        for step, row in enumerate(rows, 1):
            switch.advance(row)
            selected[step] = switch.selected
        if switch.selector.cleared_between_trials and not self._begun.all():
            switch.clear(~self._begun)
            selected[:, ~self._begun] = -1
        return self._command()

    def _perceive(self, observation: Mapping[str, Array]) -> None:
        camera = observation.get("camera")
        shown = observation["stimulus"] if camera is None else self._reader(camera)
        told = observation["task"], observation["manual"], observation["feedback"]
        seen = [each.tobytes() for each in (shown, *told)]
        if seen == self._seen:
            return
        self._percept = Percept(shown.astype(np.int64), _PARTS[told[0]], told[1].astype(bool))
        if self._seen is None:
            self._pathways.settle(self._percept)
        self._seen = seen
        self._follow_trial(shown != ABSENT, over=told[2] > 0)

    def _follow_trial(self, visible: Array, over: Array) -> None:
        ended, onset = over & self._begun, visible.any(axis=1) & ~self._begun & ~over
        if ended.any():
            self._pathways.end(ended, self._decided)
            if self.switch.selector.cleared_between_trials:
                self.switch.clear(ended)
        if onset.any():
            self._pathways.begin(onset)
            self._time[onset], self._decided[onset] = 0, np.nan
        relevant = visible[np.arange(len(visible)), self._percept.attend]
        self._begun = (self._begun | onset) & ~over
        self._relevant_seen = (self._relevant_seen | relevant) & ~over
        self._waiting = self._front_end.waiting(self._begun, self._relevant_seen)

    def _command(self) -> Array:
        """For each response, the share of the step that was left when it was first selected."""
        steps = len(self._rows)
        chosen = self._selected[:-1, :, None] == np.arange(self._responses)
        share = chosen.any(axis=0) * (1 - chosen.argmax(axis=0) / steps)
        self._time += steps * STEP
        if share.any():
            first = np.isnan(self._decided) & share.any(axis=1)
            self._decided[first] = (self._time - share.max(axis=1) * steps * STEP)[first].round(9)
        return share
