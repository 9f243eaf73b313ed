"""A small recurrent network, the same for every channel. It shows what a selector can attain."""

import json
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from bgswitch.common.jit import Array, clip, helper
from bgswitch.selection.columns import Columns
from bgswitch.selection.compiled.rules import LANES, LINE, Rule, X, alert_on_change, slots
from bgswitch.selection.compiled.selector import Constants
from bgswitch.selection.compiled.tile import Step

TRAINED = Path(__file__).with_suffix(".json")
HIDDEN, INPUTS = 4, 5  # a unit's inputs: the salience, whether it is selected, two memories, and 1
UNITS = (*(f"hidden {n}" for n in range(HIDDEN)), "quick", "slow", "score")
# A weight for each unit and input, one from each hidden unit to the last three, and two rates.
CONNECTIONS = len(UNITS) * INPUTS + 3 * HIDDEN
SIZE = CONNECTIONS + 2
RATES = 20.0, 2.0  # 1/s, of the two memories, before their weights scale them


class Learned(Rule):
    """A small recurrent network that was trained to keep the robot well (this project's own)."""

    name = "learned"
    channel_range = (1, 64)
    max_dt = 0.02
    rows = 3

    weights: Annotated[tuple[float, ...], Field(min_length=SIZE, max_length=SIZE)] = Field(
        default_factory=lambda: tuple(json.loads(TRAINED.read_bytes())["weights"]),
        description=f"the network's {SIZE} weights; by default, the trained ones",
    )

    @classmethod
    def constants(cls, given: Columns, channels: int, dt: float) -> Constants:
        weights = given.weights.T
        rates = np.array(RATES)[:, None] * np.exp(weights[CONNECTIONS:].clip(-10, 10))
        values = *weights[:CONNECTIONS], *-np.expm1(-rates * dt)
        return {"gain": given.gain, "bound": 0} | dict(zip(_OWN, values, strict=True))

    @classmethod
    def show(cls, state: Array, given: Columns) -> dict[str, Array]:
        names = "score", "quick_memory", "slow_memory"
        return {name: state[..., row, :] for row, name in enumerate(names)}

    @staticmethod
    def compiled() -> tuple[Step, Any]:
        return _step, P


_OWN = (*(f"weight_{n}" for n in range(CONNECTIONS)), "quick_pull", "slow_pull")
P = slots(*_OWN)
QUICK, SLOW = X.memory, X.role


def _step(lines: Array, p: Array, noise: Array, channels: int, lanes: int) -> None:
    """The top score is selected, if it is above 0. Channels meet only through that selection."""
    for channel in range(channels):
        for i in range(lanes):
            at, selected = channel * LINE + i, 1.0 * (p[P.incumbent + i] == channel)
            quick, slow = lines[at + QUICK], lines[at + SLOW]
            inputs = lines[at + X.input], selected, quick, slow
            hidden = (
                max(_weighed(p, i, 0, inputs), 0.0),
                max(_weighed(p, i, 1, inputs), 0.0),
                max(_weighed(p, i, 2, inputs), 0.0),
                max(_weighed(p, i, 3, inputs), 0.0),
            )
            to_quick = clip(_output(p, i, 0, inputs, hidden), -2.0, 2.0) - quick
            to_slow = clip(_output(p, i, 1, inputs, hidden), -2.0, 2.0) - slow
            lines[at + X.score] = _output(p, i, 2, inputs, hidden)
            # The tiny term keeps a decaying memory from the slow subnormal numbers.
            lines[at + QUICK] = quick + to_quick * p[P.quick_pull + i] + 1e-200
            lines[at + SLOW] = slow + to_slow * p[P.slow_pull + i] + 1e-200
    alert_on_change(lines, p, channels, lanes)


@helper
def _weighed(p: Array, i: int, unit: int, inputs: tuple[float, ...]) -> float:
    at = P.weight_0 + unit * INPUTS * LANES + i
    return _dot(p, at, inputs) + p[at + (INPUTS - 1) * LANES]


@helper
def _output(p: Array, i: int, n: int, inputs: tuple[float, ...], hidden: Any) -> float:
    at = P.weight_0 + (len(UNITS) * INPUTS + n * HIDDEN) * LANES + i
    return _weighed(p, i, HIDDEN + n, inputs) + _dot(p, at, hidden)


@helper
def _dot(p: Array, at: int, x: tuple[float, ...]) -> float:
    return p[at] * x[0] + p[at + LANES] * x[1] + p[at + 2 * LANES] * x[2] + p[at + 3 * LANES] * x[3]
