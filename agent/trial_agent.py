"""The agent of the reaction-time tasks: perception, a front end and a selector.

Each trial is a race, which the first response to be selected wins. It starts with the stimulus
for a selector that restarts, and with the trial for any other. Those others are never reset,
except that a response which is still selected when a trial starts is not made twice: the selector
is then put back at rest, and `held` counts how often.
"""

from collections.abc import Callable, Mapping, Sequence
from operator import itemgetter
from typing import Any

import numpy as np

from bgswitch.agent.front_ends import FrontEnd
from bgswitch.agent.trial_inputs import STN, Inputs
from bgswitch.agent.watcher import APPEARED, BEGAN, ENDED, Watcher
from bgswitch.common.jit import Array, kernel
from bgswitch.common.noise import Purpose, Seed, streams
from bgswitch.envs.trials import TrialTask
from bgswitch.selection import Selector, start
from bgswitch.selection.columns import Columns

STEP = 0.001
STN_CURRENT = "current_stn"


class TrialAgent:
    """A batch of agents, one for each front end and selector. Without `shows`, none is recorded."""

    def __init__(
        self,
        task: TrialTask,
        front_ends: Sequence[FrontEnd],
        selectors: Sequence[Selector],
        seed: Seed,
        shows: bool = True,
    ) -> None:
        batch, lanes = len(selectors), Columns.of_lanes(front_ends)
        noise = streams(seed, batch, Purpose.FRONT_END)
        self._inputs = Inputs(task, lanes, selectors[0], STEP, noise)
        self._channels = channels = self._inputs.channels
        self.switch = start(
            selectors, channels.names, dt=STEP, seed=seed, purpose=(Purpose.SELECTOR,), noisy=True
        )
        self._watcher, self._shows = Watcher(task, batch, STEP), shows
        self._noisy = front_ends[0].noisy
        self._racing, self._raced = np.zeros(batch, bool), np.zeros(batch, np.int64)
        self._choice, self._due = np.full(batch, -1), np.zeros((batch, len(task.responses)))
        self.perceive: Callable[[Any], Array] = itemgetter("seen")
        """From an observation to the screens. A camera's reader can take its place."""
        self.recorded = {
            "salience": np.zeros_like(self.switch.gate),
            "gate": self.switch.gate,
            "activity": np.hstack([np.zeros((batch, 0)), *self.signals().values()]),
            "held": np.zeros(batch, np.int32),
        }
        if task.has_stop_signal and STN in selectors[0].stimulable:
            self.recorded[STN_CURRENT] = np.zeros(batch)

    def signals(self) -> dict[str, Array]:
        """The front end's stages, which stand side by side in `recorded["activity"]`."""
        return self._inputs.pathways.signals()

    def act(self, observation: Mapping[str, Array]) -> Array:
        """For each response, the share of the coming `steps` that is left when it is selected."""
        steps, action, self._due = observation["steps"], self._due, np.zeros_like(self._due)
        if self._watcher.look(self.perceive(observation), steps):
            self._follow_trials(self._watcher.events)
        if not (most := int(steps.max())):
            return action
        rows, current = self._inputs.run(self._watcher.percept, steps)
        if self._shows:
            self.recorded["salience"][:] = rows.mean(axis=0) if self._noisy else rows[-1]
            if STN_CURRENT in self.recorded:
                self.recorded[STN_CURRENT][:] = current[STN][-1] if current else 0
            if signals := list(self.signals().values()):
                np.concatenate(signals, axis=1, out=self.recorded["activity"])
        hold, left = most if len(rows) == 1 else 1, steps
        if self._racing.any():
            left = steps * ~self._racing
            self._race(rows, hold, current, steps, left, action)
        if not self._channels.restarts and left.any():
            limit = None if left.min() == most else left
            self.switch.advance(rows, hold, limit=limit, current=current)
        return action

    def learn(self, reward: Array) -> None:
        """`reward` is what each lane's latest response earned, or NaN."""
        if not np.isnan(reward).all():
            self.switch.learn(self._choice, reward)

    def _follow_trials(self, events: Array) -> None:
        switch, restarts = self.switch, self._channels.restarts
        ended, starts = events & ENDED > 0, events & (APPEARED if restarts else BEGAN) > 0
        held = starts & (switch.selected >= 0) & (switch.selected < self._channels.racing)
        if (cleared := ended if restarts else held).any():
            switch.clear(cleared)
        switch.rearm(starts)
        self.recorded["held"] += held
        self._racing = (self._racing | starts) & ~ended
        self._raced[starts] = 0

    def _race(
        self,
        rows: Array,
        hold: int,
        current: dict[str, Array],
        steps: Array,
        left: Array,
        action: Array,
    ) -> None:
        """A lane that decides gets its command, and in `left` the steps that it has yet to take."""
        switch, racing, raced = self.switch, self._racing, self._raced
        limit = steps - left
        uniform = limit.min() == len(rows) * hold
        switch.race(
            rows, hold, self._channels.racing, limit=None if uniform else limit, current=current
        )
        lanes = np.flatnonzero(racing & (switch.choice >= 0))
        if len(lanes):
            taken = np.rint(switch.decision_time[lanes] / STEP).astype(np.int64) - raced[lanes]
            racing[lanes], left[lanes] = False, steps[lanes] - taken
            for each in rows, *(values[:, :, None] for values in current.values()):
                _shift(each, lanes, taken)
            lanes = lanes[switch.choice[lanes] < action.shape[1]]
            self._choice[lanes] = choice = switch.choice[lanes]
            action[lanes, choice] = left[lanes] / steps[lanes]
            self._due[lanes, choice] = left[lanes] == 0
        raced += limit


@kernel
def _shift(rows: Array, lanes: Array, taken: Array) -> None:
    """Move the rows that those lanes have not yet had to the front."""
    for index, lane in enumerate(lanes):
        for step in range(len(rows) - taken[index]):
            for channel in range(rows.shape[2]):
                rows[step, lane, channel] = rows[step + taken[index], lane, channel]
