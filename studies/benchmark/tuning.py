"""The same search for every selector: differential evolution, for well-being alone."""

import numpy as np
from scipy.optimize import differential_evolution
from scipy.stats import qmc

from bgswitch.common.jit import Array
from bgswitch.selection import Selector
from bgswitch.studies.benchmark.embodied import episodes
from bgswitch.studies.benchmark.plan import Plan


def tune(plan: Plan, selector: Selector) -> Selector:
    """The best parameters found on the training seeds, or the given ones if none is better."""
    effort, size = plan.effort, len(selector.tuning_ranges())
    if not size:
        return selector
    seeds = plan.seeds(0, effort.training_seeds)

    def shortfall(selectors: list[Selector]) -> Array:
        runs = [episodes(scenario, selectors, seeds) for scenario in plan.training.values()]
        return 1 - np.mean([run["well_being"] for run in runs], axis=(0, 2))

    def candidate(shares: Array) -> Selector:
        return selector.but(**selector.within_ranges(shares))

    best = differential_evolution(
        lambda population: shortfall([candidate(shares) for shares in population.T]),
        [(0, 1)] * size,
        init=qmc.LatinHypercube(size, rng=plan.seed).random(effort.candidates),
        maxiter=effort.generations - 1,
        tol=0,
        atol=-1,  # never stop early: a flat start must not cost a selector its budget
        polish=False,
        vectorized=True,
        updating="deferred",
        rng=plan.seed,
    )
    return candidate(best.x) if best.fun < shortfall([selector])[0] else selector
