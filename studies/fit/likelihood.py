"""From a selector's simulated decisions to the likelihood of people's choices and RTs.

An RT is a decision time plus a Gaussian non-decision time. On a lapse, the decision drags on by
an exponential multiple of its own length. On a miss there is no response. These need no new
simulation, so each participant gets the best of a whole grid of them.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from scipy.special import log_ndtr, ndtr

from bgswitch.common.jit import Array

TICK = 0.01  # s: decision times are counted in steps of this
NON_DECISION = np.arange(0, 0.805, 0.01)
NON_DECISION_SD = np.array([0.01, 0.02, 0.035, 0.055, 0.08])
LAPSE = np.array([0.0, 0.015, 0.04, 0.08, 0.16])
LAPSE_DELAY = np.array([1.0, 3.0])  # the mean multiple
MISS = np.array([0.0005, 0.015, 0.08])
SETTINGS = ("miss", "lapse", "lapse_delay", "non_decision", "non_decision_sd")
# The Stroop networks tie facilitation to interference more tightly than people do, and a selector
# should not be blamed for that. So the irrelevant part acts in a fitted share of the congruent
# trials and of the incongruent ones, and the other trials run as neutral.
SHARE_NAMES = {"congruent": "facilitation", "incongruent": "interference"}
SHARES = (0.0, 0.25, 0.5, 0.75, 1.0)
STRAY = 0.002  # share of trials that fall anywhere, so that no one trial can decide a fit
EDGE_QUANTILES = (0.003, 0.01, 0.025, *np.arange(0.05, 0.96, 0.05), 0.975, 0.99, 0.997)
HORIZON_RANGE = (1.5, 6.0)  # s: a decision that takes longer is an omission


class Decisions(NamedTuple):
    """(`Bins.simulated`, trials). `time` is NaN unless a choice came after the onset, in time."""

    correct: Array
    time: Array


@dataclass(frozen=True)
class Bins:
    """The cells in which trials are counted: congruency × (error, correct) × RT, and omissions."""

    congruencies: tuple[str, ...]
    edges: tuple[float, ...]
    """Upper edges. The last is the deadline, or infinity."""
    horizon: float
    blended: bool = False
    """Whether the shares of `SHARE_NAMES` are free. If not, they are 1."""

    @classmethod
    def of(cls, trials: pd.DataFrame, deadline: float | None = None, blended: bool = False) -> Self:
        last = deadline or np.inf
        rt = trials["rt"][trials["rt"] <= last]
        inner = np.unique(rt.quantile(np.array(EDGE_QUANTILES)).round(3))
        slowest = rt.groupby(trials["participant"]).quantile(0.99).max()
        horizon = min(float(np.clip(slowest, *HORIZON_RANGE)), last)
        present = tuple(sorted(trials["congruency"].unique()))
        return cls(present, (*inner[inner < last], last), horizon, blended)

    @property
    def simulated(self) -> tuple[str, ...]:
        """The congruencies that must be simulated. Neutral, if it is among them, comes last."""
        return tuple(sorted({*self.congruencies, *["neutral"] * self.blended}))

    def count(self, trials: pd.DataFrame) -> Array:
        """(congruencies, cells); the last cell holds the omissions."""
        size = len(self.edges)
        place = np.searchsorted(self.edges, trials["rt"])  # NaN sorts last
        cell = np.where(place < size, trials["correct"].to_numpy(int) * size + place, 2 * size)
        counts = np.zeros((len(self.congruencies), 2 * size + 1), np.float32)
        np.add.at(counts, (pd.Index(self.congruencies).get_indexer(trials["congruency"]), cell), 1)
        return counts

    def log_likelihoods(self, decisions: Decisions, counts: Array, **fixed: float) -> Array:
        """(rows, settings) for counts (rows, congruencies, cells), at the best shares not fixed."""
        chances, miss = self._chances(decisions), MISS.astype(np.float32)[:, None]
        total = np.zeros((len(counts), len(MISS), chances.shape[-1]), np.float32)
        total += counts[..., :-1].sum((1, 2))[:, None, None] * np.log1p(-miss)
        for place, congruency in enumerate(self.congruencies):
            name = SHARE_NAMES.get(congruency) if self.blended else None
            shares = np.array(fixed.get(name, SHARES) if name else 1, np.float32).reshape(-1, 1, 1)
            answered = chances[-1] + shares * (chances[place] - chances[-1])
            scores = counts[:, place, :-1] @ np.log(answered)
            best = scores.max(0)
            total += best[:, None]
            omissions = np.log(miss + (1 - miss) * (1 - answered.sum(1)).clip(0)[:, None])
            for row in np.flatnonzero(counts[:, place, -1]):
                in_all = scores[:, row, None] + counts[row, place, -1] * omissions
                total[row] += in_all.max(0) - best[row]
        return total.reshape(len(counts), -1)

    def fit(self, decisions: Decisions, seen: Array, unseen: Array) -> tuple[dict, float, float]:
        """The best values for the counts `seen`, and with them the log-likelihood of both."""
        shares: dict[str, float] = {}
        for name in SHARE_NAMES.values() if self.blended else ():
            tried = (shares | {name: share} for share in SHARES)
            shares = max(
                tried, key=lambda x: self.log_likelihoods(decisions, seen[None], **x).max()
            )
        scores = self.log_likelihoods(decisions, np.array([seen, unseen]), **shares)
        column = scores[0].argmax()
        grids = (MISS, LAPSE, LAPSE_DELAY, NON_DECISION, NON_DECISION_SD)
        places = np.unravel_index(column, [len(grid) for grid in grids])
        values = (round(grid[at], 6) for grid, at in zip(grids, places, strict=True))
        best = shares | dict(zip(SETTINGS, values, strict=True))
        return best, float(scores[0, column]), float(scores[1, column])

    def _chances(self, decisions: Decisions) -> Array:
        """Of each cell with a response, if nothing is missed: (simulated, cells, settings)."""
        prompt, late = _spreading(self)
        ticks = len(prompt)
        histogram = np.zeros((len(decisions.time), 2, ticks), np.float32)
        for row, (correct, time) in enumerate(zip(*decisions, strict=True)):
            made = np.isfinite(time)
            cell = correct[made] * ticks + np.rint(time[made] / TICK).astype(int)
            histogram[row].flat = np.bincount(cell, minlength=2 * ticks) / len(time)
        used = np.flatnonzero(histogram.any((0, 1)))
        prompt, late = (
            np.tensordot(histogram[..., used], x[used], 1).reshape(len(histogram), -1, x.shape[-1])
            for x in (prompt, late)
        )
        lapse, prompt = LAPSE.astype(np.float32)[:, None], np.tile(prompt, len(LAPSE_DELAY))
        chances = prompt[:, :, None] + lapse * (late - prompt)[:, :, None]
        return chances.reshape(*prompt.shape[:2], -1) * (1 - STRAY) + STRAY / prompt.shape[1]

    def responses(
        self, decisions: Decisions, values: dict[str, float], rng: np.random.Generator
    ) -> pd.DataFrame:
        """The trials of a simulated person who makes these decisions."""
        shape = len(self.congruencies), decisions.time.shape[1]
        shares = [[values.get(SHARE_NAMES.get(name, ""), 1)] for name in self.congruencies]
        acting = rng.random(shape) < shares
        right, time = (np.where(acting, each[: shape[0]], each[-1]) for each in decisions)
        rt = time + rng.normal(values["non_decision"], values["non_decision_sd"], shape)
        rt += (
            time
            * (rng.random(shape) < values["lapse"])
            * rng.exponential(values["lapse_delay"], shape)
        )
        rt[(rng.random(shape) < values["miss"]) | (rt > self.edges[-1]) | (rt <= 0)] = np.nan
        correct = (right & np.isfinite(rt)).ravel().astype(int)
        congruency = np.repeat(self.congruencies, shape[1])
        return pd.DataFrame({"congruency": congruency, "correct": correct, "rt": rt.ravel()})


@lru_cache(maxsize=2)
def _spreading(bins: Bins) -> tuple[Array, Array]:
    """P(RT bin | decision time), without and with a lapse: (ticks, bins, settings)."""
    times = np.arange(round(bins.horizon / TICK) + 2) * TICK
    edges = np.minimum(bins.edges, 1e6)
    room = (edges - times[:, None])[..., None, None, None] - NON_DECISION[:, None]
    delays = np.outer(times.clip(TICK / 2), LAPSE_DELAY)[:, None, :, None, None]
    z, ratio = room / NON_DECISION_SD, NON_DECISION_SD / delays
    prompt = ndtr(z)
    late = prompt - np.exp(ratio**2 / 2 - z * ratio + log_ndtr(z - ratio))
    shares = (np.diff(each, axis=1, prepend=0).round(12) for each in (prompt, late))
    first, second = (x.reshape(len(times), len(edges), -1).astype(np.float32) for x in shares)
    return first, second
