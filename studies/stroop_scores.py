"""The benchmark's Stroop measures: any selector behind Model 1."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from bgswitch.agent.front_ends.model_1 import Model1
from bgswitch.agent.trial_batch import run_trials
from bgswitch.analysis.stroop import fit_to_people, six_means
from bgswitch.common.jit import Array
from bgswitch.envs.trials.stroop import StroopDesign
from bgswitch.selection import Selector

SIX_CONDITIONS = StroopDesign()
LONG_LEADS = StroopDesign(tasks=("colour",), congruencies=("incongruent",), soas=(-2.0, -1.5, -1.0))


def stroop_scores(selector: Selector, seed: int, quick: bool) -> dict[str, Array]:
    """Each measure's independent replicates: one if they are all alike, NaN where undefined.

    `six_condition_r` is the correlation with people's six means. The others are shares of trials:
    wrong or premature, unanswered, and wrong or premature when the word leads by 1 to 2 s.
    """
    replicates, repeats = (3, 5) if quick else (8, 25)

    def runs(design: StroopDesign) -> list[pd.DataFrame]:
        trials = pd.concat([design.conditions(repeats)] * replicates, ignore_index=True)
        table = run_trials(Model1(), selector, trials, design, seed=seed)
        size = len(table) // replicates
        parts = [table[first : first + size] for first in range(0, len(table), size)]
        outcomes = table.groupby(["task", "congruency", "soa", "target"])[["response", "rt"]]
        return parts[:1] if outcomes.nunique(dropna=False).to_numpy().max() == 1 else parts

    def each(measure: Callable[[pd.DataFrame], float], tables: list[pd.DataFrame]) -> Array:
        return np.array([measure(table) for table in tables], float)

    six = runs(SIX_CONDITIONS)
    return {
        "six_condition_r": each(lambda table: fit_to_people(six_means(table)).r, six),
        "six_condition_errors": each(_wrong, six),
        "six_condition_omissions": each(lambda table: table["rt"].isna().mean(), six),
        "long_soa_wrong": each(_wrong, runs(LONG_LEADS)),
    }


def _wrong(table: pd.DataFrame) -> float:
    return table["outcome"].isin(["error", "premature"]).mean()
