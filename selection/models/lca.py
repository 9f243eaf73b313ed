"""The leaky competing accumulator."""

import numpy as np

from bgswitch.common.jit import Array, helper, kernel
from bgswitch.common.noise import normal
from bgswitch.common.parameters import chosen
from bgswitch.selection.choice import highest_from
from bgswitch.selection.compiled import Arrays, Kernel, places
from bgswitch.selection.lanes import Accumulating, drive, overshoot


class LeakyCompetingAccumulator(Accumulating):
    """Evidence with a leak, lateral inhibition and a floor at zero (Usher & McClelland 2001)."""

    name = "lca"
    max_dt = 0.005

    gain: float = chosen(10.0, 0, 1000, "input for each unit of salience", "1/s", (1, 30))
    leak: float = chosen(2.0, 0, 50, "decay of a channel's own evidence", "1/s", (0, 10))
    inhibition: float = chosen(2.0, 0, 50, "inhibition from each other channel", "1/s", (0, 20))
    noise: float = chosen(0.5, 0, 100, "noise on each channel", "1/√s", (0, 2))

    @staticmethod
    def kernel() -> Kernel:
        return _kernel


P = places(LeakyCompetingAccumulator.model_fields)


@helper
def _rule(p: Array, x: Array, salience: Array, incumbent: int, dt: float, stream: Array) -> int:
    evidence, total = x[0], 0.0
    for channel in range(len(evidence)):
        total += evidence[channel]
    # Finite steps miss the floor as they miss the threshold, so both are pulled in.
    sd, margin = p[P.noise] * np.sqrt(dt), overshoot(p[P.noise], dt)
    for channel in range(len(evidence)):
        own = evidence[channel]
        drift = p[P.gain] * salience[channel] - p[P.leak] * own - p[P.inhibition] * (total - own)
        noise = sd * normal(stream) if sd > 0 else 0.0
        evidence[channel] = max(own + drift * dt + noise, margin)
    return highest_from(evidence, p[P.threshold] - margin, incumbent, stream)


@kernel
def _kernel(arrays: Arrays, salience: Array, hold: int, dt: float, responses: int) -> None:
    drive(_rule, True, arrays, salience, hold, dt, responses)
