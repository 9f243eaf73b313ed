"""The multihypothesis sequential probability ratio test."""

import numpy as np

from bgswitch.common.jit import Array, helper, kernel
from bgswitch.common.noise import normal
from bgswitch.common.parameters import chosen
from bgswitch.selection.choice import holder, top_two
from bgswitch.selection.compiled import Arrays, Kernel, places
from bgswitch.selection.lanes import Accumulating, drive, overshoot
from bgswitch.selection.switch import NONE


class Msprt(Accumulating):
    """Acts when one channel is probable enough, given all the evidence (Bogacz & Gurney 2007)."""

    name = "msprt"
    evidence_meaning = "posterior probability"

    gain: float = chosen(10.0, 0, 1000, "evidence for each unit of salience", "1/s", (1, 30))
    threshold: float = chosen(
        0.1,
        1e-6,
        0.69,
        "minus the log posterior that makes a choice",
        tune=(0.005, 0.65),
    )
    noise: float = chosen(1.0, 0, 100, "noise on each channel", "1/√s", (0, 2))

    @property
    def bound(self) -> float:
        return float(np.exp(-self.threshold))

    @classmethod
    def show(cls, state: Array, parameters: Array) -> dict[str, Array]:
        odds = np.exp(state[..., 0, :] - state[..., 0, :].max(axis=-1, keepdims=True))
        return {"evidence": odds / odds.sum(axis=-1, keepdims=True)}

    @staticmethod
    def kernel() -> Kernel:
        return _kernel


P = places(Msprt.model_fields)


@helper
def _rule(p: Array, x: Array, salience: Array, incumbent: int, dt: float, stream: Array) -> int:
    evidence, sd = x[0], p[P.noise] * np.sqrt(dt)
    for channel in range(len(evidence)):
        evidence[channel] += p[P.gain] * salience[channel] * dt
        if sd > 0:
            evidence[channel] += sd * normal(stream)
    first, second = top_two(evidence)
    # The runner-up bounds the sum over all rivals, which spares most steps the exponentials.
    allowed = np.expm1(p[P.threshold]) * np.exp(overshoot(p[P.noise] * np.sqrt(2), dt))
    runner_up = np.exp(second - first)
    if runner_up >= allowed:
        return NONE
    if runner_up * (len(evidence) - 1) >= allowed:
        rivals = -1.0
        for channel in range(len(evidence)):
            rivals += np.exp(evidence[channel] - first)
        if rivals >= allowed:
            return NONE
    return holder(evidence, first, incumbent, stream)


@kernel
def _kernel(arrays: Arrays, salience: Array, hold: int, dt: float, responses: int) -> None:
    drive(_rule, True, arrays, salience, hold, dt, responses)
