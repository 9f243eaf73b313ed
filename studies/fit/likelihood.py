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
STRAY = 0.002  # share of trials that fall anywhere, so that no one trial can decide a fit
EDGE_QUANTILES = (0.003, 0.01, 0.025, *np.arange(0.05, 0.96, 0.05), 0.975, 0.99, 0.997)
HORIZON_RANGE = (1.5, 6.0)  # s: a decision that takes longer is an omission


class Decisions(NamedTuple):
    """(congruencies, trials). `time` is NaN if nothing was chosen after the onset and in time."""

    correct: Array
    time: Array


@dataclass(frozen=True)
class Bins:
    """The cells in which trials are counted: congruency × (error, correct) × RT, and omissions."""

    congruencies: tuple[str, ...]
    edges: tuple[float, ...]
    """Upper edges. The last is the deadline, or infinity."""
    horizon: float

    @classmethod
    def of(cls, trials: pd.DataFrame, deadline: float | None = None) -> Self:
        last = deadline or np.inf
        rt = trials["rt"][trials["rt"] <= last]
        inner = np.unique(rt.quantile(np.array(EDGE_QUANTILES)).round(3))
        slowest = rt.groupby(trials["participant"]).quantile(0.99).max()
        horizon = min(float(np.clip(slowest, *HORIZON_RANGE)), last)
        present = tuple(sorted(trials["congruency"].unique()))
        return cls(present, (*inner[inner < last], last), horizon)

    def count(self, trials: pd.DataFrame) -> Array:
        """(congruencies, cells); the last cell holds the omissions."""
        size = len(self.edges)
        place = np.searchsorted(self.edges, trials["rt"])  # NaN sorts last
        cell = np.where(place < size, trials["correct"].to_numpy(int) * size + place, 2 * size)
        counts = np.zeros((len(self.congruencies), 2 * size + 1), np.float32)
        np.add.at(counts, (pd.Index(self.congruencies).get_indexer(trials["congruency"]), cell), 1)
        return counts

    def log_likelihoods(self, decisions: Decisions, counts: Array) -> Array:
        """(rows, settings) for counts (rows, congruencies, cells). `setting` names a column."""
        prompt, late = _spreading(self)
        ticks = len(prompt)
        histogram = np.zeros((len(self.congruencies), 2, ticks), np.float32)
        for row, (correct, time) in enumerate(zip(*decisions, strict=True)):
            made = np.isfinite(time)
            cell = correct[made] * ticks + np.rint(time[made] / TICK).astype(int)
            histogram[row].flat = np.bincount(cell, minlength=2 * ticks) / len(time)
        prompt, late = (
            np.tensordot(histogram, each, 1).reshape(len(histogram), -1, each.shape[-1])
            for each in (prompt, late)
        )
        lapse, prompt = LAPSE.astype(np.float32)[:, None], np.tile(prompt, len(LAPSE_DELAY))
        answered = prompt[:, :, None] + lapse * (late - prompt)[:, :, None]
        answered = answered.reshape(*prompt.shape[:2], -1) * (1 - STRAY) + STRAY / prompt.shape[1]
        unanswered = (1 - answered.sum(1)).clip(0)
        responses = counts[..., :-1].reshape(len(counts), -1)
        scores = responses @ np.log(answered.reshape(responses.shape[1], -1))
        miss = MISS.astype(np.float32)[:, None]
        omissions = np.log(miss + (1 - miss) * unanswered[:, None]).reshape(len(unanswered), -1)
        total = (counts[..., -1] @ omissions).reshape(len(counts), len(MISS), -1)
        total += scores[:, None]
        total += responses.sum(1)[:, None, None] * np.log1p(-miss)
        return total.reshape(len(counts), -1)

    def responses(
        self, decisions: Decisions, values: dict[str, float], rng: np.random.Generator
    ) -> pd.DataFrame:
        """The trials of a simulated person who makes these decisions."""
        time, shape = decisions.time, decisions.time.shape
        rt = time + rng.normal(values["non_decision"], values["non_decision_sd"], shape)
        rt += (
            time
            * (rng.random(shape) < values["lapse"])
            * rng.exponential(values["lapse_delay"], shape)
        )
        rt[(rng.random(shape) < values["miss"]) | (rt > self.edges[-1]) | (rt <= 0)] = np.nan
        correct = (decisions.correct & np.isfinite(rt)).ravel().astype(int)
        congruency = np.repeat(self.congruencies, shape[1])
        return pd.DataFrame({"congruency": congruency, "correct": correct, "rt": rt.ravel()})

    def setting(self, column: int) -> dict[str, float]:
        grids = (MISS, LAPSE, LAPSE_DELAY, NON_DECISION, NON_DECISION_SD)
        places = np.unravel_index(column, [len(grid) for grid in grids])
        values = (round(grid[at], 6) for grid, at in zip(grids, places, strict=True))
        return dict(zip(SETTINGS, values, strict=True))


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
