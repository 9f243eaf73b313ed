"""What a roboticist would write."""

from bgswitch.common.jit import Array, helper, kernel
from bgswitch.common.parameters import chosen
from bgswitch.selection.choice import highest_from
from bgswitch.selection.compiled import Arrays, CompiledSelector, Kernel, places
from bgswitch.selection.lanes import drive


class Hysteresis(CompiledSelector):
    """The largest salience, with a bonus for the incumbent and a floor."""

    name = "hysteresis"
    channel_range = (1, 64)
    max_dt = 1.0
    main_parameter = "bonus"
    rows = ("score",)

    bonus: float = chosen(0.1, 0, 10, "added to the incumbent's salience", tune=(0, 0.5))
    floor: float = chosen(0.2, 0, 10, "score below which nothing is chosen", tune=(0, 0.6))

    @staticmethod
    def kernel() -> Kernel:
        return _kernel


P = places(Hysteresis.model_fields)


@helper
def _rule(p: Array, x: Array, salience: Array, incumbent: int, dt: float, stream: Array) -> int:
    for channel in range(len(salience)):
        x[0, channel] = p[P.gain] * salience[channel] + p[P.bonus] * (channel == incumbent)
    return highest_from(x[0], p[P.floor], incumbent, stream)


@kernel
def _kernel(arrays: Arrays, salience: Array, hold: int, dt: float, responses: int) -> None:
    drive(_rule, False, arrays, salience, hold, dt, responses)
