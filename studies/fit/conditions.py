"""Which trials belong together. A level is one value of `--by`; a condition also fixes the rest."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from bgswitch.analysis.sequence import with_sequences
from bgswitch.analysis.stopping import withholding
from bgswitch.common.errors import InputError
from bgswitch.common.jit import Array
from bgswitch.studies.fit.space import labels

FACTORS = ("task", "mode", "soa", "instruction", "transition", "coherence", "pair", "nogo")
STAGES = {10: "trials 1-10", 30: "trials 11-30", np.inf: "trials 31+"}


def labelled(
    trials: pd.DataFrame, by: Sequence[str] = (), factors: Sequence[str] = ()
) -> pd.DataFrame:
    """With `level`, `condition`, `facet` (a condition but for congruency), `withhold`, `sequence`.

    `factors` are further columns that tell conditions apart.
    """
    trials = with_sequences(_without_premature(trials).reset_index(drop=True))
    names = dict.fromkeys([*by, *FACTORS, *factors])
    varied = [name for name in names if name in trials and trials[name].nunique() > 1]
    withhold = trials["rt"].isna() & (trials["correct"] == 1)
    kind = pd.Series("", trials.index)
    if "ssd" in trials:
        withhold = trials["ssd"].notna()
        early = trials["ssd"] <= trials.groupby("participant")["ssd"].transform("median")
        kind[:] = np.select([~withhold, early], ["go", "stop, early"], "stop, late")
    elif "nogo" in trials:
        withhold, varied = trials["nogo"] == 1, [name for name in varied if name != "nogo"]
        kind[:] = np.where(withhold, "no-go", "go")
    elif withhold.any() and "target" in trials:
        withhold = trials["target"].fillna("") == ""
        kind[:] = np.where(withhold, "no-go", "go")
    elif "reward" in trials and "target" in trials:
        kind = _stages(trials)
    facet = (labels(trials, varied) + " " + kind).str.strip()
    condition = (facet + " " + trials["congruency"].astype(str)).str.strip().replace("", "all")
    return trials.assign(
        level=labels(trials, by),
        condition=condition,
        facet=facet,
        withhold=withhold,
        repetition=trials.get("repetition", ""),
    )


def cells(trials: pd.DataFrame, carries_over: bool) -> Array:
    """A number for each set of trials whose simulations are pooled."""
    keys = ["level", "condition", *["ssd"] * ("ssd" in trials)]
    keys += ["sequence", "repetition"] * carries_over
    return trials.groupby(keys, dropna=False, observed=True).ngroup().to_numpy()


def _without_premature(trials: pd.DataFrame) -> pd.DataFrame:
    """No model responds before the stimulus. Without many failed stops, it would stop too well."""
    early, failed = trials["rt"] <= 0, withholding(trials) & trials["rt"].notna()
    if (early & failed).sum() > failed.sum() / 2:
        raise InputError(
            "Most responses on stop or no-go trials are premature or have no time, so they cannot "
            "be fitted. If their times are in a second column, give --rt A+B."
        )
    return trials[~early]


def _stages(trials: pd.DataFrame) -> pd.Series:
    """How long the better option of a pair has been the better one."""
    pair = [trials["participant"], trials.get("pair", pd.Series(0, trials.index))]
    swaps = (trials["target"] != trials["target"].groupby(pair).shift()).groupby(pair).cumsum()
    age = trials.groupby([*pair, swaps]).cumcount() + 1
    stage = pd.cut(age, [0, *STAGES], labels=list(STAGES.values())).astype(str)
    return stage.where(trials["reward"].groupby(pair).transform("count") > 0, "")
