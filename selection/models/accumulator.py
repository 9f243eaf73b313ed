"""The evidence counters of Cohen, Dunbar and McClelland (1990)."""

import numpy as np

from bgswitch.common.jit import Array, helper, kernel
from bgswitch.common.noise import normal
from bgswitch.common.parameters import published
from bgswitch.selection.choice import highest_from, top_two
from bgswitch.selection.compiled import Arrays, Kernel, places
from bgswitch.selection.lanes import Accumulating, drive, overshoot

CYCLE = 0.012  # s; the paper counts in cycles, and this length fits the thesis


class Accumulator(Accumulating):
    """Counters that gain each salience's lead over its strongest rival (Cohen et al. 1990)."""

    name = "accumulator"

    threshold: float = published(1.0, 0.001, 100, "count that makes a choice", tune=(0.05, 4))
    rate: float = published(0.1 / CYCLE, 0, 1000, "accumulation rate: 0.1 in a 12 ms cycle", "1/s")
    noise: float = published(
        0.01 / CYCLE**0.5, 0, 100, "noise on each counter: SD 0.01 in a cycle", "1/√s", (0, 1)
    )

    @staticmethod
    def kernel() -> Kernel:
        return _kernel


P = places(Accumulator.model_fields)


@helper
def _rule(p: Array, x: Array, salience: Array, incumbent: int, dt: float, stream: Array) -> int:
    counters, (first, second) = x[0], top_two(salience)
    pull, sd = p[P.rate] * p[P.gain] * dt, p[P.noise] * np.sqrt(dt)
    for channel in range(len(counters)):
        rival = second if salience[channel] == first else first
        counters[channel] += pull * (salience[channel] - rival)
        if sd > 0:
            counters[channel] += sd * normal(stream)
    return highest_from(counters, p[P.threshold] - overshoot(p[P.noise], dt), incumbent, stream)


@kernel
def _kernel(arrays: Arrays, salience: Array, hold: int, dt: float, responses: int) -> None:
    drive(_rule, True, arrays, salience, hold, dt, responses)
