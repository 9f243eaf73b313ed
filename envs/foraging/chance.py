"""How the rules draw waits and sizes."""

from bgswitch.common.jit import Array, helper
from bgswitch.common.noise import uniform
from bgswitch.envs.foraging.task import DT


@helper
def wait(mean: float, stream: Array) -> int:
    """Steps, within ±50% of `mean` seconds."""
    return round(mean * (0.5 + uniform(stream)) / DT)


@helper
def around(mean: float, spread: float, stream: Array) -> float:
    return mean * (1 + spread * (2 * uniform(stream) - 1)) if spread else mean


@helper
def steps_around(mean: float, spread: float, stream: Array) -> int:
    return max(round(around(mean, spread, stream) / DT), 1)
