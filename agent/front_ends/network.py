"""A feed-forward network of leaky units. Every Stroop front end is one, with its own wiring."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from bgswitch.agent.front_ends.front_end import FrontEnd, Pathways
from bgswitch.common.jit import Array, helper, kernel
from bgswitch.common.noise import Seed, normal, streams
from bgswitch.common.parameters import chosen, option, published
from bgswitch.envs.trials.stimulus import ABSENT, Percept

LOGISTIC, LINEAR, WEIBULL = range(3)
NO_PATHWAY = -1


@dataclass(frozen=True, eq=False)
class Wiring:
    """Units update in order. The inputs are each colour's ink, each word, and the two tasks."""

    weights: Array
    """(units, inputs + units)"""
    bias: Array
    pathway: Array
    """For a unit of a first stage, the part of the stimulus that it serves."""
    output: int
    stages: dict[str, slice]
    vocal: str
    manual: str
    intact: Array | float = 1.0
    """The share of each unit's output that a lesion leaves."""

    @cached_property
    def arrays(self) -> tuple[Array, ...]:
        """What the kernel takes, with only the weights that are not zero."""
        units, sources = np.nonzero(self.weights)
        return (
            np.searchsorted(units, np.arange(len(self.bias) + 1)).astype(np.uint32),
            sources.astype(np.uint32),
            self.weights[units, sources],
            self.bias.astype(np.float64),
            self.pathway.astype(np.int64),
            np.ones(len(self.bias)) * self.intact,
            np.array([self.stages[self.vocal].start, self.stages[self.manual].start]),
        )


class StroopNetwork(FrontEnd):
    tasks = ("colour", "word")
    noise_step: ClassVar[float] = 0.001
    """Noise is given as the SD of a sample this long, in seconds, whatever dt is."""

    tau: float = chosen(0.01, 0.001, 1, "time constant of the units", "s", (0.005, 0.15))
    noise: float = chosen(0.0, 0, 10, "SD of the noise on each net input, per 1 ms sample")
    dynamic_inhibition: bool = option(False, "inhibit the irrelevant pathway once it is stimulated")
    inhibition: float = published(0.9, 0, 10, "drop in its first stage's bias")
    inhibition_delay: float = published(0.1, 0, 10, "from the irrelevant part to that drop", "s")

    @property
    def noisy(self) -> bool:
        return self.noise > 0

    def wiring(self, colours: int) -> Wiring:
        raise NotImplementedError

    def start(self, responses: int, batch: int, dt: float, seed: Seed, *purpose: int) -> Pathways:
        return Network(self, responses, dt, streams(seed, batch, *purpose))


class Network(Pathways):
    def __init__(self, front_end: StroopNetwork, colours: int, dt: float, noise: Array) -> None:
        super().__init__(len(noise))
        self._wiring = wiring = front_end.wiring(colours)
        self._values = np.zeros((len(noise), wiring.weights.shape[1]))
        self._colours = colours
        net, stimulated = np.zeros((len(noise), len(wiring.bias))), np.zeros(len(noise), np.int64)
        self._state = (self._values, net, stimulated, noise, self.busy)
        self._dynamics = (
            float(-np.expm1(-dt / front_end.tau)),
            float(front_end.noise * np.sqrt(front_end.noise_step / dt)),
            float(front_end.inhibition * front_end.dynamic_inhibition),
            round(front_end.inhibition_delay / dt),
        )

    def settle(self, percept: Percept) -> None:
        # Units update in order, so one step with no lag reaches the equilibrium.
        self._advance(percept, np.zeros((1, len(self.busy), self._colours)), (1.0, 0.0, 0.0, 0))

    def run(self, percept: Percept, salience: Array) -> None:
        self._advance(percept, salience, self._dynamics)

    def signals(self) -> dict[str, Array]:
        units = self._values[:, -len(self._wiring.bias) :]
        return {name: units[:, stage] for name, stage in self._wiring.stages.items()}

    def _advance(self, percept: Percept, salience: Array, dynamics: tuple) -> None:
        wiring = self._wiring
        _advance(wiring.arrays, wiring.output, dynamics, self._state, *percept, salience)


@helper
def _output(kind: int, net: float) -> float:
    if kind == LOGISTIC:
        return 1 / (1 + np.exp(-net))
    if kind == LINEAR:
        return min(max(0.2 * (net + 2.5), 0.0), 1.0)
    return 1 - np.exp(-net) if net > 0 else 0.0


@kernel
def _advance(
    wiring: tuple,
    kind: int,
    dynamics: tuple,
    state: tuple,
    shown: Array,
    attend: Array,
    manual: Array,
    salience: Array,
) -> None:
    starts, sources, weights, bias, pathway, intact, read_from = wiring
    pull, sd, inhibition, delay = dynamics
    all_values, all_nets, stimulated, noise, busy = state
    inputs = all_values.shape[1] - len(bias)
    colours = inputs // 2 - 1
    for lane in range(len(busy)):
        if not busy[lane]:
            continue
        values, net, ignored = all_values[lane], all_nets[lane], 1 - attend[lane]
        for part in range(2):
            values[2 * colours + part] = part == attend[lane]
            for colour in range(colours):
                values[part * colours + colour] = shown[lane, part] == colour
        for step in range(len(salience)):
            stimulated[lane] = 0 if shown[lane, ignored] == ABSENT else stimulated[lane] + 1
            drop = inhibition if stimulated[lane] > delay else 0.0
            for unit in range(len(bias)):
                total = bias[unit] - drop * (pathway[unit] == ignored)
                for link in range(starts[unit], starts[unit + 1]):
                    total += weights[link] * values[sources[link]]
                if sd > 0:
                    total += sd * normal(noise[lane])
                # The tiny term keeps a decaying unit from the slow subnormal numbers.
                net[unit] += (total - net[unit]) * pull + 1e-200
                values[inputs + unit] = intact[unit] * _output(kind, net[unit])
            first = inputs + read_from[int(manual[lane])]
            for colour in range(colours):
                salience[step, lane, colour] = values[first + colour]
