"""The LATER model: linear approach to threshold with ergodic rate."""

from bgswitch.common.jit import Array, helper, kernel
from bgswitch.common.noise import normal
from bgswitch.common.parameters import chosen
from bgswitch.selection.choice import highest_from
from bgswitch.selection.compiled import Arrays, Kernel, places
from bgswitch.selection.lanes import Accumulating, drive


class Later(Accumulating):
    """A straight rise whose rate is drawn once for each decision (Reddi & Carpenter 2000)."""

    name = "later"
    channel_range = (1, 64)
    rows = ("evidence", "rate_offset", "drawn")

    gain: float = chosen(10.0, 0, 1000, "rate of rise for each unit of salience", "1/s", (1, 30))
    noise: float = chosen(1.0, 0, 100, "SD of the rate between decisions", "1/s", (0, 2))

    @staticmethod
    def kernel() -> Kernel:
        return _kernel


P = places(Later.model_fields)


@helper
def _rule(p: Array, x: Array, salience: Array, incumbent: int, dt: float, stream: Array) -> int:
    evidence, offset, drawn = x[0], x[1], x[2]
    if not drawn[0]:
        drawn[0] = 1
        for channel in range(len(evidence)):
            offset[channel] = p[P.noise] * normal(stream)
    for channel in range(len(evidence)):
        evidence[channel] += (p[P.gain] * salience[channel] + offset[channel]) * dt
    return highest_from(evidence, p[P.threshold], incumbent, stream)


@kernel
def _kernel(arrays: Arrays, salience: Array, hold: int, dt: float, responses: int) -> None:
    drive(_rule, True, arrays, salience, hold, dt, responses)
