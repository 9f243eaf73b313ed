"""The simplest selector of all."""

import numpy as np

from bgswitch.common.jit import Array, helper, kernel
from bgswitch.selection.choice import highest_from
from bgswitch.selection.compiled import Arrays, CompiledSelector, Kernel, places
from bgswitch.selection.lanes import drive


class WinnerTakeAll(CompiledSelector):
    """The largest salience, at once."""

    name = "winner-take-all"
    channel_range = (1, 64)
    max_dt = 1.0
    rows = ("score",)

    @staticmethod
    def kernel() -> Kernel:
        return _kernel


P = places(WinnerTakeAll.model_fields)


@helper
def _rule(p: Array, x: Array, salience: Array, incumbent: int, dt: float, stream: Array) -> int:
    for channel in range(len(salience)):
        x[0, channel] = p[P.gain] * salience[channel]
    return highest_from(x[0], -np.inf, incumbent, stream)


@kernel
def _kernel(arrays: Arrays, salience: Array, hold: int, dt: float, responses: int) -> None:
    drive(_rule, False, arrays, salience, hold, dt, responses)
