"""Trains the selector `learned`: `python -m bgswitch.studies.benchmark.training WEIGHTS.json`."""

import json
from pathlib import Path

import numpy as np

from bgswitch.common.jit import Array
from bgswitch.common.progress import progress
from bgswitch.selection.models.learned import CONNECTIONS, HIDDEN, SIZE, Learned
from bgswitch.studies.benchmark.embodied import Contender, mean_well_being
from bgswitch.studies.benchmark.plan import FULL, Use, make_plan

SPREAD, STEP, MOMENTUM = 0.05, 3.0, 0.8
SCALES = np.where(np.arange(SIZE) < CONNECTIONS, 1, 5)  # a rate's logarithm has further to go


def train(generations: int = 300, pairs: int = 16, seed: int = 0) -> tuple[float, ...]:
    """Weights for mean well-being in the benchmark's worlds, in arenas that it never scores.

    This is an evolution strategy with mirrored samples and a fixed spread. CMA-ES runs away here,
    since larger weights are always less disturbed by its samples.
    """
    plan, rng = make_plan(FULL, ["hysteresis"], seed=seed), np.random.default_rng(seed)
    path, slope = [_first_weights()], np.zeros(SIZE)
    for generation in progress(range(generations), "Training"):
        tries = np.vstack([half := rng.normal(size=(pairs, SIZE)), -half])
        robots = [Contender(Learned(weights=(path[-1] + SPREAD * x) * SCALES)) for x in tries]
        scores = mean_well_being(plan, plan.scenarios, robots, 1, Use.TRAINING, generation)
        # By the scores, since ranks would make light of a rare death.
        slope += (1 - MOMENTUM) * (scores @ tries / len(tries) - slope)
        path.append(path[-1] + STEP * slope)
    return tuple((np.mean(path[-generations // 5 :], axis=0) * SCALES).round(4).tolist())


def _first_weights() -> Array:
    """`hysteresis`, on a smoothed salience. The hidden units, not yet heard, bend at
    evenly spaced saliences."""
    hidden = [[4, 0, 0, 0, -4 * bend] for bend in np.linspace(0.15, 0.9, HIDDEN)]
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
