"""Many independent minimisations in step, so that one call of a model serves them all.

This is Hansen's evolution strategy with covariance adaptation (CMA-ES), with the rank-μ update
and cumulative step-size control. It uses only the ranks within a generation, so it bears a cost
that is simulated with fresh noise each time.
"""

from collections.abc import Callable, Mapping

import numpy as np

from bgswitch.common.jit import Array
from bgswitch.common.parameters import Range

FIRST_STEP = 0.25
LOG_FROM = 5  # a range whose ends differ by this factor is searched on a log scale


def from_unit(ranges: Mapping[str, Range], points: Array) -> dict[str, Array]:
    """Parameters at `points`, (…, parameters). Space is folded into the unit cube as by mirrors."""
    unit = np.abs((points + 1) % 2 - 1)
    values = {}
    for place, (name, (low, high)) in enumerate(ranges.items()):
        share = unit[..., place]
        if 0 < low * LOG_FROM <= high:
            values[name] = (low * (high / low) ** share).clip(low, high)
        else:
            values[name] = (low + (high - low) * share).clip(low, high)
    return values


def minimise(
    cost: Callable[[Array], Array],
    starts: Array,
    population: int,
    generations: int,
    rng: np.random.Generator,
) -> Array:
    """Where each search ends. `cost` takes (searches, population, size) and drops the last axis."""
    searches, size = starts.shape
    weights = np.log(population / 2 + 0.5) - np.log(np.arange(1, population // 2 + 1))
    weights /= weights.sum()
    parents = 1 / (weights**2).sum()
    forgetting = (parents + 2) / (size + parents + 5)
    learning = 2 * parents / ((size + 2) ** 2 + parents)
    usual_length = np.sqrt(size) * (1 - 1 / (4 * size))

    mean, step = starts.copy(), np.full(searches, FIRST_STEP)
    path, covariance = np.zeros_like(mean), np.tile(np.eye(size), (searches, 1, 1))
    for _ in range(generations):
        variances, axes = np.linalg.eigh(covariance)
        root = (axes * np.sqrt(variances.clip(1e-20))[:, None]) @ axes.mT
        draws = rng.standard_normal((searches, population, size))
        costs = cost(mean[:, None] + step[:, None, None] * (draws @ root))
        best = np.take_along_axis(draws, costs.argsort(1)[:, : len(weights), None], 1)
        moves = best @ root
        mean += step[:, None] * (weights @ moves)
        covariance += learning * ((moves.mT * weights) @ moves - covariance)
        path *= 1 - forgetting
        path += np.sqrt(forgetting * (2 - forgetting) * parents) * (weights @ best)
        growth = np.linalg.norm(path, axis=1) / usual_length - 1
        step = (step * np.exp(forgetting / (1 + forgetting) * growth)).clip(1e-9, 2 * FIRST_STEP)
    return mean
