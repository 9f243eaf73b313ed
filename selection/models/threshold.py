"""One leaky unit for each channel (Stafford 2003, equations 5 to 7)."""

import numpy as np

from bgswitch.common.jit import Array, helper, kernel
from bgswitch.common.noise import normal
from bgswitch.common.parameters import chosen
from bgswitch.selection.choice import highest_from
from bgswitch.selection.compiled import Arrays, CompiledSelector, Kernel, places
from bgswitch.selection.lanes import drive, overshoot


class Threshold(CompiledSelector):
    """The most active leaky unit, if it is above a fixed threshold."""

    name = "threshold"
    channel_range = (1, 64)
    max_dt = 0.02
    main_parameter = "tau"
    rows = ("evidence",)

    threshold: float = chosen(0.2, 0.001, 100, "activity that makes a choice", tune=(0.02, 0.6))
    tau: float = chosen(0.04, 0.001, 100, "time constant of the units", "s", (0.01, 3))
    noise: float = chosen(0.0, 0, 100, "noise on each unit", "1/√s")

    @property
    def bound(self) -> float:
        return self.threshold

    @staticmethod
    def kernel() -> Kernel:
        return _kernel


P = places(Threshold.model_fields)


@helper
def _rule(p: Array, x: Array, salience: Array, incumbent: int, dt: float, stream: Array) -> int:
    activity, pull = x[0], -np.expm1(-dt / p[P.tau])
    sd = p[P.noise] * np.sqrt(p[P.tau] / 2 * pull * (2 - pull))
    for channel in range(len(activity)):
        # The tiny term keeps a decaying unit from the slow subnormal numbers.
        activity[channel] += (p[P.gain] * salience[channel] - activity[channel]) * pull + 1e-200
        if sd > 0:
            activity[channel] += sd * normal(stream)
    return highest_from(activity, p[P.threshold] - overshoot(p[P.noise], dt), incumbent, stream)


@kernel
def _kernel(arrays: Arrays, salience: Array, hold: int, dt: float, responses: int) -> None:
    drive(_rule, False, arrays, salience, hold, dt, responses)
