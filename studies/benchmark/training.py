"""Trains the selector `learned`: `python -m bgswitch.studies.benchmark.training WEIGHTS.json`."""

import json
from pathlib import Path

import numpy as np

from bgswitch.common.jit import Array
from bgswitch.common.progress import progress
from bgswitch.selection.models.learned import CONNECTIONS, HIDDEN, INPUTS, SIZE, Learned
from bgswitch.studies.benchmark.embodied import Contender, mean_well_being
from bgswitch.studies.benchmark.plan import FULL, Use, make_plan
from bgswitch.studies.evolution import evolve

SPREAD = 0.08
STEPS = np.where(np.arange(SIZE) < CONNECTIONS, 1, 5)  # a rate's logarithm has further to go


def train(generations: int = 200, candidates: int = 96, seed: int = 0) -> tuple[float, ...]:
    """Weights for mean well-being in the benchmark's worlds, in arenas that it never scores."""
    plan = make_plan(FULL, ["hysteresis"], seed=seed)

    def rate(population: Array, generation: int) -> Array:
        robots = [Contender(Learned(weights=each * STEPS)) for each in population]
        return mean_well_being(plan, plan.scenarios, robots, 1, Use.TRAINING, generation)

    rounds = progress(range(generations), "Training")
    found = evolve(rate, _first_weights(seed), SPREAD, candidates, rounds, seed)
    return tuple((found * STEPS).round(4).tolist())


def _first_weights(seed: int) -> Array:
    """`hysteresis`, on a smoothed salience. The hidden units are random, and not yet heard."""
    hidden = np.random.default_rng(seed).normal(0, 0.5, (HIDDEN, INPUTS))
    memories, score = [[1, 0, 0, 0, 0]] * 2, [0, 0.1, 1, 0, -0.2]
    direct = np.vstack([hidden, memories, score]).ravel()
    return np.pad(direct, (0, SIZE - len(direct)))


def main(weights: Path) -> None:
    """Write the trained weights, for `learned`'s parameter `weights`, to a new file."""
    with weights.open("x", encoding="utf-8") as file:
        file.write(json.dumps({"weights": train()}) + "\n")


if __name__ == "__main__":
    import typer

    typer.run(main)
