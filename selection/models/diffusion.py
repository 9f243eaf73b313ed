"""Ratcliff's diffusion model, and its extension to more than two channels."""

import numpy as np

from bgswitch.common.jit import Array, helper, kernel
from bgswitch.common.noise import normal, uniform
from bgswitch.common.parameters import chosen
from bgswitch.selection.choice import holder
from bgswitch.selection.compiled import Arrays, Kernel, places
from bgswitch.selection.lanes import Accumulating, drive, overshoot
from bgswitch.selection.switch import NONE


class Diffusion(Accumulating):
    """Noisy evidence, until one channel leads the runner-up by the threshold (Ratcliff 1978)."""

    name = "diffusion"
    rows = ("evidence", "drift_offset", "drawn")
    evidence_meaning = "lead over the strongest rival"

    gain: float = chosen(10.0, 0, 1000, "drift for each unit of salience", "1/s", (1, 30))
    noise: float = chosen(1.0, 0, 100, "noise on the difference of two channels", "1/√s", (0, 2))
    drift_sd: float = chosen(0.0, 0, 100, "SD of the drift between decisions", "1/s")
    start_range: float = chosen(0.0, 0, 1, "starts lie within ± this share of the threshold")

    @classmethod
    def show(cls, state: Array, parameters: Array) -> dict[str, Array]:
        total = state[..., 0, :]
        second, first = np.moveaxis(np.sort(total)[..., -2:, None], -2, 0)
        return {"evidence": total - np.where(total == first, second, first)}

    @staticmethod
    def kernel() -> Kernel:
        return _kernel


P = places(Diffusion.model_fields)


@helper
def _rule(p: Array, x: Array, salience: Array, incumbent: int, dt: float, stream: Array) -> int:
    evidence, offset, drawn = x[0], x[1], x[2]
    # Two channels differ by one number, so one of them carries all the noise.
    noisy = 1 if len(evidence) == 2 else len(evidence)
    share = 1.0 if noisy == 1 else np.sqrt(0.5)
    if not drawn[0]:
        drawn[0] = 1
        for channel in range(noisy if p[P.drift_sd] > 0 or p[P.start_range] > 0 else 0):
            offset[channel] = share * p[P.drift_sd] * normal(stream)
            reach = p[P.start_range] * p[P.threshold] * (1.0 if noisy == 1 else 0.5)
            evidence[channel] += reach * (2 * uniform(stream) - 1)
    sd = share * p[P.noise] * np.sqrt(dt)
    first = second = -np.inf
    for channel in range(len(evidence)):
        total = evidence[channel] + (p[P.gain] * salience[channel] + offset[channel]) * dt
        if channel < noisy and sd > 0:
            total += sd * normal(stream)
        evidence[channel] = total
        first, second = max(first, total), max(second, min(first, total))
    if first - second < p[P.threshold] - overshoot(p[P.noise], dt):
        return NONE
    return holder(evidence, first, incumbent, stream)


@kernel
def _kernel(arrays: Arrays, salience: Array, hold: int, dt: float, responses: int) -> None:
    drive(_rule, True, arrays, salience, hold, dt, responses)
