"""What a front end is: parameters, and pathways that turn percepts into saliences."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, ClassVar

import numpy as np

from bgswitch.common.errors import InputError
from bgswitch.common.jit import Array
from bgswitch.common.noise import Seed
from bgswitch.common.parameters import Parameters, chosen, option
from bgswitch.envs.trials.stimulus import Percept
from bgswitch.selection import Selector, make_selector


class Pathways(ABC):
    """A batch of front ends at work. `lanes` is always a boolean mask.

    The calls come in this order: `settle`, and then for each trial `run` on a blank screen,
    `begin`, `run` as often as needed, and `end`. The stimulus may vanish before the response,
    and `run` may go on past it.
    """

    def __init__(self, batch: int) -> None:
        self.busy = np.ones(batch, bool)
        """Lanes whose saliences are still wanted. `run` may skip the others."""

    def settle(self, percept: Percept) -> None:  # noqa: B027
        """Come to rest under the instructions, with nothing on the screen."""

    def begin(self, lanes: Array) -> None:  # noqa: B027
        """The first part of a stimulus has appeared. The next `run` shows it."""

    @abstractmethod
    def run(self, percept: Percept, salience: Array) -> None:
        """Hold `percept` for `len(salience)` steps, and write each response's salience.

        `salience` is (steps, batch, channels), zeroed. Leave channels past the responses alone.
        """

    def end(self, lanes: Array, decided_after: Array) -> None:  # noqa: B027
        """The trial is over. `decided_after` is (batch,): seconds since `begin`, or NaN."""

    @abstractmethod
    def signals(self) -> dict[str, Array]:
        """Each stage's activity now, (batch, units), under a name that a student understands."""


def waiting_salience(default: float) -> Any:
    """Declares `wait`, which has to stand above a front end's resting saliences."""
    return chosen(default, 0, 1, "salience of the wait channel between trials; 0: none")


class FrontEnd(Parameters):
    """Subclass this and write `start`. It holds parameters only, never state."""

    name: ClassVar[str]
    tasks: ClassVar[tuple[str, ...]]
    carries_over: ClassVar[bool] = False
    """Whether a trial depends on those before it, so that they must be run in order."""

    wait: float = waiting_salience(0.5)
    no_go: bool = option(False, "from the first part to the relevant one, signal on that channel")
    no_go_salience: float = chosen(0.6, 0, 1, "salience of the no-go signal")

    @property
    def noisy(self) -> bool:
        """If not, trials with the same stimulus share one run of the pathways."""
        return True

    def own_selector(self) -> Selector:
        """What makes the decision in the published model."""
        return make_selector("basal-ganglia")

    def start(self, responses: int, batch: int, dt: float, seed: Seed, *purpose: int) -> Pathways:
        """Draw noise from `streams(seed, batch, *purpose)`."""
        raise NotImplementedError

    def channels(self, responses: int, selector: Selector) -> int:
        """The responses, and then the wait channel unless clearing the selector does its job."""
        return responses + (self.no_go or not selector.cleared_between_trials)

    def waiting(self, begun: Array, relevant_seen: Array) -> Array:
        """The wait channel's salience."""
        return np.where(begun, self.no_go * self.no_go_salience * ~relevant_seen, self.wait)

    def require_tasks(self, tasks: Iterable[str]) -> None:
        for task in tasks:
            if task not in self.tasks:
                offered = " and ".join(self.tasks)
                raise InputError(f"The front end {self.name!r} does {offered}, not {task!r}.")
