"""Runs a selector or a front end that is written in plain NumPy, and holds it to its contract."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from bgswitch.common.errors import PluginError
from bgswitch.common.jit import Array

State = dict[str, Array]


@dataclass(eq=False)
class Group:
    """Neighbouring lanes that one call of `step` serves."""

    part: Any
    lanes: slice
    state: State
    parked: State = field(default_factory=dict)

    @property
    def size(self) -> int:
        return self.lanes.stop - self.lanes.start

    @property
    def indices(self) -> range:
        return range(self.lanes.start, self.lanes.stop)


class NumpyRunner:
    """`title` names the part in messages, and `width` is its number of channels or responses."""

    def __init__(self, title: str, width: int) -> None:
        self._title, self._width = title, width
        self.groups: list[Group] = []

    def start(self, runs: Sequence[tuple[Any, int]]) -> None:
        """Put a batch at rest. Each run is a part and its number of lanes."""
        first = 0
        for part, size in runs:
            self.groups.append(Group(part, slice(first, first + size), self.at_rest(part, size)))
            first += size
        self.keys = list(self.groups[0].state)

    def at_rest(self, part: Any, size: int) -> State:
        with self.blamed():
            state = part.start(size, self._width)
        if not isinstance(state, dict) or any(
            not isinstance(value, np.ndarray) or value.shape[:1] != (size,)
            for value in state.values()
        ):
            raise self.fault("must start with a dict of arrays whose first axis is the batch")
        return state

    def step(self, group: Group, what: str, *arguments: Any) -> Array:
        """One step, which returns `what`. Call it within `blamed`."""
        output = group.part.step(group.state, *arguments)
        if np.shape(output) != (shape := (group.size, self._width)):
            raise self.fault(f"returned {what} of shape {np.shape(output)}, not {shape}")
        return output

    def split(self, group: Group, parts: Sequence[Any]) -> list[Group]:
        """Put a group for each of its lanes in its place, and return those. It unparks them."""
        self._unpark(group)
        singles = [
            Group(part, slice(lane, lane + 1), {key: group.state[key][[row]] for key in self.keys})
            for row, (lane, part) in enumerate(zip(group.indices, parts, strict=True))
        ]
        place = self.groups.index(group)
        self.groups = [*self.groups[:place], *singles, *self.groups[place + 1 :]]
        return singles

    def park(self, stopped: Array) -> list[Group]:
        """`step` moves every lane, so keep the state of those that have stopped, until `unpark`.

        Returns the groups that have others.
        """
        self.unpark()
        self._stopped = stopped
        busy = [group for group in self.groups if not stopped[group.lanes].all()]
        for group in busy:
            if (own := stopped[group.lanes]).any():
                group.parked = {key: group.state[key][own] for key in self.keys}
        return busy

    def unpark(self) -> None:
        for group in self.groups:
            self._unpark(group)

    def _unpark(self, group: Group) -> None:
        for key, kept in group.parked.items():
            group.state[key] = np.array(group.state[key])
            group.state[key][self._stopped[group.lanes]] = kept
        group.parked = {}

    @contextmanager
    def blamed(self) -> Iterator[None]:
        try:
            yield
        except PluginError:
            raise
        except (Exception, SystemExit) as error:
            raise self.fault(f"raised {type(error).__name__}: {error}") from error

    def fault(self, what: str) -> PluginError:
        return PluginError(f"{self._title} {what}.")
