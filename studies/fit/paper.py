"""Lee, Pitt and Myung's fit of one participant: their cost, several starts, held-out blocks."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
import pandas as pd

from bgswitch.analysis.sequence import SEQUENCES, sequence_codes
from bgswitch.common.jit import Array
from bgswitch.common.noise import seed_sequence
from bgswitch.common.parameters import Range
from bgswitch.studies.fit.blocks import Blocks, folds
from bgswitch.studies.fit.linear import Values
from bgswitch.studies.fit.search import from_unit, minimise

STATISTICS = (*SEQUENCES, "accuracy", "sd")
FOLDS = 6
STARTS = 3
POPULATION = 16
GENERATIONS = 150
SEARCH_TRIALS = 700  # simulated for each candidate, in whole repeats of the session
FINAL_TRIALS = 20_000  # simulated to judge where each search ended


class Model(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def ranges(self) -> dict[str, Range]: ...

    def moments(self, p: Values, blocks: Blocks, replicas: int, seed: int) -> Array:
        """(3, candidates, trials): the expectations of correct, correct × RT and correct × RT²."""


@dataclass(frozen=True)
class PaperFit:
    parameters: dict[str, float]
    """From all the trials."""
    cost: float
    held_out_cost: float
    statistics: pd.DataFrame
    """Observed and predicted, by repetition rate."""


class Scorer:
    """Equation 6 on subsets of one participant's trials, which are (subsets, trials)."""

    def __init__(self, trials: pd.DataFrame, subsets: Array) -> None:
        rates = trials["repetition"] if "repetition" in trials else pd.Series("", trials.index)
        at_rate, self.rates = pd.factorize(rates, sort=True)
        codes = sequence_codes(trials)
        cells = [codes == code for code in range(len(SEQUENCES))]
        cells.append((trials["congruency"] != "neutral").to_numpy())
        masks = [cell & (at_rate == rate) for rate in range(len(self.rates)) for cell in cells]
        self._masks = (subsets[:, :, None] & np.transpose(masks)).astype(float)
        correct, rt = trials["correct"].to_numpy(float), trials["rt"].fillna(0).to_numpy()
        self.observed = self.statistics(
            np.array([correct * rt**n for n in range(3)])[:, None, None]
        )

    def statistics(self, moments: Array) -> Array:
        """From moments, (3, subsets, candidates, trials), to (subsets, candidates, rates, 6)."""
        sums = moments @ self._masks
        count, total, squares = sums.reshape(*sums.shape[:-1], len(self.rates), -1)
        shown = self._masks.sum(1).reshape(len(self._masks), 1, len(self.rates), -1)
        with np.errstate(invalid="ignore", divide="ignore"):
            means = total / count
            sd = np.sqrt((squares / count - means**2).clip(0))
            return np.concatenate([means[..., :-1], (count / shown)[..., -1:], sd[..., -1:]], -1)

    def cost(self, moments: Array) -> Array:
        """A statistic that a subset lacks is left out; one that the model lacks costs 1."""
        known = self.observed > 1e-6
        observed = np.where(known, self.observed, 1)
        misses = (observed - np.nan_to_num(self.statistics(moments))) / observed
        return (known * misses**2).sum((-2, -1))


def fit_participant(model: Model, trials: pd.DataFrame, seed: int = 0) -> PaperFit:
    rng = np.random.default_rng(seed_sequence(seed))
    blocks, fold = Blocks.of(trials), folds(trials, FOLDS)
    held_out = fold == np.arange(fold.max() + 1)[:, None]
    everything = np.ones((1, len(trials)), bool)
    training = Scorer(trials, np.vstack([everything, ~held_out]))
    subsets, size = len(held_out) + 1, len(model.ranges)

    def moments(points: Array, replicas: int) -> Array:
        values = from_unit(model.ranges, points.reshape(-1, size))
        found = model.moments(values, blocks, replicas, int(rng.integers(2**62)))
        return found.reshape(3, subsets, -1, len(trials))

    def cost(points: Array) -> Array:
        return training.cost(moments(points, SEARCH_TRIALS // len(trials) + 1)).reshape(
            points.shape[:2]
        )

    starts = rng.uniform(0.1, 0.9, (subsets * STARTS, size))
    ends = minimise(cost, starts, POPULATION, GENERATIONS, rng).reshape(subsets, STARTS, size)
    final = moments(ends, FINAL_TRIALS // len(trials) + 1)
    costs = training.cost(final)
    best = costs.argmin(1)
    chosen = final[:, np.arange(subsets), best][:, :, None]
    statistics = pd.DataFrame(
        {
            "observed": training.observed[0].ravel(),
            "predicted": training.statistics(chosen)[0].ravel(),
        },
        pd.MultiIndex.from_product([training.rates, STATISTICS], names=["repetition", "measure"]),
    )
    return PaperFit(
        {name: float(value) for name, value in from_unit(model.ranges, ends[0, best[0]]).items()},
        float(costs[0, best[0]]),
        float(Scorer(trials, held_out).cost(chosen[:, 1:]).mean()),
        statistics.reset_index(),
    )
