"""A batch of front ends at work, and what they see."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from itertools import groupby
from typing import NamedTuple

import numpy as np

from bgswitch.agent.front_ends.noise import normals
from bgswitch.common.jit import Array
from bgswitch.envs.trials.stimulus import ABSENT
from bgswitch.selection.columns import Columns
from bgswitch.selection.numpy_runner import NumpyRunner

State = dict[str, Array]
Normal = Callable[[int], Array]


class Percept(NamedTuple):
    """What each lane sees and has been told. The first axis of every array is the batch."""

    shown: Array
    """(batch, 2): the response that each part of the stimulus calls for; -1 absent, -2 neutral."""
    seen: Array
    """The same, but remembered until the feedback, when the screen has gone blank."""
    age: Array
    """(batch, 2): seconds since each part appeared."""
    onset: Array
    """Whether this is the first step with a stimulus in this trial."""
    attend: Array
    """The part to answer to."""
    manual: Array
    """Whether to answer by button, and not by voice."""
    hurry: Array
    """Whether the instruction asks for speed."""
    strength: Array
    """How clear the stimulus is, from 0 to 1."""
    signal_age: Array
    """Seconds since a stop signal appeared; minus infinity without one."""

    def later(self, seconds: float) -> "Percept":
        return self._replace(
            age=self.age + seconds * (self.seen != ABSENT),
            onset=np.zeros_like(self.onset),
            signal_age=self.signal_age + seconds,
        )


class Pathways(ABC):
    """The state that goes with a front end's parameters. `lanes` has those of each lane."""

    def __init__(self, lanes: Columns, responses: int, dt: float, streams: Array) -> None:
        self.lanes, self.responses, self.dt, self.streams = lanes, responses, dt, streams

    @abstractmethod
    def run(self, percept: Percept, steps: Array) -> Array:
        """Hold `percept` for each lane's number of steps, which may be 0.

        Returns the saliences, (most steps, batch, responses), or one row if they stand still.
        """

    def signals(self) -> dict[str, Array]:
        """Each stage's activity now, (batch, units), under a name that a student understands."""
        return {}


class SteppedPathways(Pathways):
    """Runs a front end that is written in NumPy, as `start` and `step`."""

    def __init__(self, lanes: Columns, responses: int, dt: float, streams: Array) -> None:
        super().__init__(lanes, responses, dt, streams)
        self._runner = NumpyRunner(f"The front end {lanes.selectors[0].name!r}", responses)
        runs = groupby(lanes.owners.tolist())
        self._runner.start([(lanes.selectors[owner], len(list(same))) for owner, same in runs])

    def run(self, percept: Percept, steps: Array) -> Array:
        runner, rows = self._runner, np.zeros((steps.max(), len(steps), self.responses))
        percept, stops = Percept(*map(np.copy, percept)), {0, *steps.tolist()}
        with runner.blamed():
            for step in range(len(rows)):
                if step in stops:
                    going = steps > step
                    busy = runner.park(~going)
                for group in busy:
                    own = Percept(*(each[group.lanes] for each in percept))
                    normal = partial(normals, self.streams[group.lanes], going[group.lanes])
                    rows[step, group.lanes] = runner.step(group, "saliences", own, self.dt, normal)
                percept = percept.later(self.dt)
            runner.unpark()
        if not np.isfinite(rows).all():
            raise runner.fault("returned saliences that are NaN or infinite")
        return rows

    def signals(self) -> dict[str, Array]:
        states = [group.state for group in self._runner.groups]
        return {
            name: np.concatenate([state[name] for state in states])
            for name, values in states[0].items()
            if values.ndim == 2
        }
