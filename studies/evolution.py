"""The benchmark's search: CMA-ES, with the same budget for everyone.

Its answer is the mean of its centres over the last third of the generations, and no single
candidate. So each generation can be rated on fresh episodes, and no one's luck decides the result.
"""

from collections.abc import Callable

import numpy as np
from cmaes import CMA

from bgswitch.common.jit import Array


def evolve(
    rate: Callable[[Array], Array],
    start: Array,
    spread: float,
    candidates: int,
    generations: int,
    seed: int,
    bounds: tuple[float, float] | None = None,
) -> Array:
    """`rate` scores a generation's (candidates, size). More is better."""
    limits = bounds and np.tile(bounds, (len(start), 1))
    search = CMA(start, spread, limits, seed=seed % 2**32, population_size=candidates)
    centres = [start]
    for _ in range(generations):
        population = np.array([search.ask() for _ in range(candidates)])
        search.tell(list(zip(population, -rate(population), strict=True)))
        centres.append(search.mean.copy())
    return np.mean(centres[-max(len(centres) // 3, 1) :], axis=0)
