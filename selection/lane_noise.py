"""The `rng` of a NumPy selector: NumPy's generator, but with a stream for each lane."""

from collections.abc import Callable
from typing import Any

import numpy as np

from bgswitch.common.jit import Array, allocating_kernel
from bgswitch.common.noise import next_state, normal, uniform

_MIXING = 12  # rounds, as when NumPy seeds SFC64


class SharedDrawError(Exception):
    """A draw that cannot be shared out among several lanes."""


class LaneGenerator(np.random.Generator):
    """The methods below serve all lanes at once, if the draw's first axis is the batch.

    Their numbers follow from a lane's key, its count of `steps`, and the draw's place in the step.
    So a draw that only a neighbour needed does not shift a lane's later steps. Any other draw is
    NumPy's own, which can serve only a single lane.
    """

    def __init__(self, keys: Array) -> None:
        super().__init__(np.random.PCG64(keys[0]))
        self.keys, self.steps, self.draws = keys.copy(), np.zeros(len(keys), np.int64), 0

    def __reduce__(self) -> Any:
        return type(self), (self.keys,), self.bit_generator.state

    def __setstate__(self, state: Any) -> None:
        self.bit_generator.state = state

    def random(self, size: Any = None, *others: Any, **options: Any) -> Any:
        if others or options:
            return self._alone("random", size, *others, **options)
        return self._draw(False, size)

    def standard_normal(self, size: Any = None, *others: Any, **options: Any) -> Any:
        if others or options:
            return self._alone("standard_normal", size, *others, **options)
        return self.normal(size=size)

    def uniform(self, low: Any = 0.0, high: Any = 1.0, size: Any = None) -> Any:
        return low + np.subtract(high, low) * self._draw(False, size, low, high)

    def normal(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        return loc + scale * self._draw(True, size, loc, scale)

    def exponential(self, scale: Any = 1.0, size: Any = None) -> Any:
        return scale * -np.log1p(-self._draw(False, size, scale))

    def gumbel(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        return loc - scale * np.log(-np.log1p(-self._draw(False, size, loc, scale)))

    def _draw(self, gaussian: bool, size: Any, *parameters: Any) -> Any:
        if size is None:
            size = np.broadcast_shapes(*map(np.shape, parameters))
        out = np.empty(size)
        if not out.size:
            return out
        if out.shape[:1] != (len(self.keys),):
            return self._alone("standard_normal" if gaussian else "random", size or None)
        self.draws += 1
        _fill(self.keys, self.steps, self.draws, gaussian, out.reshape(len(out), -1))
        return out

    def _alone(self, method: str, *arguments: Any, **options: Any) -> Any:
        if len(self.keys) > 1:
            raise SharedDrawError(method)
        return getattr(np.random.Generator(self.bit_generator), method)(*arguments, **options)


def _for_one_lane(method: str) -> Callable[..., Any]:
    return lambda self, *arguments, **options: self._alone(method, *arguments, **options)


for _name, _member in vars(np.random.Generator).items():
    if callable(_member) and not _name.startswith("_") and _name not in vars(LaneGenerator):
        setattr(LaneGenerator, _name, _for_one_lane(_name))


@allocating_kernel
def _fill(keys: Array, steps: Array, draw: int, gaussian: bool, out: Array) -> None:
    stream = np.empty(4, np.uint64)
    for lane in range(len(keys)):
        a, b = keys[lane, 0] + np.uint64(steps[lane]), keys[lane, 1] + np.uint64(draw)
        c, counter = keys[lane, 2], keys[lane, 3]
        for _round in range(_MIXING):
            a, b, c, counter, _ = next_state(a, b, c, counter)
        stream[0], stream[1], stream[2], stream[3] = a, b, c, counter
        for index in range(out.shape[1]):
            out[lane, index] = normal(stream) if gaussian else uniform(stream)
