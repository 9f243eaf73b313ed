"""Stroop results in the thesis's terms, and the means of people to set beside them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from bgswitch.common.jit import Array

CONGRUENCIES = ("neutral", "incongruent", "congruent")
SIX = pd.MultiIndex.from_product([("colour", "word"), CONGRUENCIES], names=["task", "congruency"])

PEOPLE_SOURCE = "Dunbar & MacLeod 1984"
PEOPLE = pd.Series([656, 856, 590, 496, 518, 500], SIX) / 1000
"""Seconds, at second hand: as PsyNeuLink 0.21 lists them."""

PEOPLE_SOA_SOURCE = "Glaser & Glaser 1982"
PEOPLE_SOA = (
    pd.DataFrame(
        {
            ("colour", "incongruent"): [570, 575, 600, 592, 640, 645, 550, 502, 510],
            ("colour", "congruent"): [503, 500, 507, 505, 545, 540, 515, 505, 500],
            ("word", "incongruent"): [435, 425, 425, 420, 423, 420, 423, 420, 423],
            ("word", "congruent"): [425, 420, 415, 420, 420, 420, 423, 415, 420],
        },
        np.arange(-4, 5) / 10,
    )
    / 1000
)
"""Seconds by SOA, read off a redrawn plot (CompCogNeuro/sims)."""


def mean_rt(trials: pd.DataFrame, *by: str) -> pd.Series:
    """The mean time of correct responses."""
    times = trials["rt"].where(trials["correct"].astype(bool))
    return times.groupby([trials[column] for column in by], observed=True).mean()


def six_means(trials: pd.DataFrame) -> pd.Series:
    """Mean times at SOA 0, in the order of `PEOPLE`; NaN where no response was correct."""
    means = mean_rt(trials[trials["soa"] == 0], "task", "congruency").to_dict()
    return pd.Series([means.get(condition, np.nan) for condition in SIX], SIX)


def interference(means: pd.Series, task: str = "colour") -> float:
    return float(means[task, "incongruent"] - means[task, "neutral"])


def facilitation(means: pd.Series, task: str = "colour") -> float:
    return float(means[task, "neutral"] - means[task, "congruent"])


@dataclass(frozen=True)
class Line:
    slope: float
    intercept: float
    r: float

    @classmethod
    def through(cls, x: Array | pd.Series, y: Array | pd.Series) -> "Line":
        """The least-squares line; all NaN if a value is missing or nothing varies."""
        x, y = np.asarray(x, float), np.asarray(y, float)
        if not (np.ptp(x) > 1e-9 and np.ptp(y) > 1e-9):
            return cls(np.nan, np.nan, np.nan)
        slope, intercept = np.polyfit(x, y, 1)
        return cls(float(slope), float(intercept), float(np.corrcoef(x, y)[0, 1]))


def fit_to_people(means: pd.Series) -> Line:
    """The one regression that turns a model's six times into people's (thesis 2.1.4)."""
    return Line.through(means, PEOPLE)
