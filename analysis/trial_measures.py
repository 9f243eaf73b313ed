"""One participant's numbers in any reaction-time task. The table's columns say which task it is.

Times are seconds, and of correct responses unless a measure says otherwise.
"""

import numpy as np
import pandas as pd

from bgswitch.analysis.stopping import go_nogo_measures, stopping_measures
from bgswitch.analysis.stroop import mean_rt

MOST_CUES = 12  # with more, only their pooled measures are given
KINDS = ["congruent", "incongruent"]


def trial_measures(trials: pd.DataFrame) -> dict[str, float]:
    return BY_COLUMN.get(defining_column(trials), _plain)(trials)


def defining_column(trials: pd.DataFrame) -> str:
    """The column that says which task it is, or nothing for a plain choice."""
    # A user's own task may have a `cue` or a `pair` with another meaning.
    needs = {"cue": {"reward"}, "pair": {"reward", "phase"}}
    return next((x for x in BY_COLUMN if {x, *needs.get(x, ())} <= set(trials)), "")


def conflict_measures(trials: pd.DataFrame) -> dict[str, float]:
    """At SOA 0, if there are such trials."""
    if "soa" in trials and (trials["soa"] == 0).any():
        trials = trials[trials["soa"] == 0]
    parts = {kind: trials[trials["congruency"] == kind] for kind in [*KINDS, "neutral"]}
    means = {kind: _rt(part) for kind, part in parts.items() if kind in KINDS or len(part)}
    wrong = {kind: (parts[kind]["rt"] > 0) & ~_right(parts[kind]) for kind in KINDS}
    return {
        **{f"{kind}_rt_s": mean for kind, mean in means.items()},
        "congruency_effect_s": means["incongruent"] - means["congruent"],
        **{f"{kind}_sd_s": parts[kind]["rt"][_right(parts[kind])].std() for kind in KINDS},
        **{f"{kind}_error_rate": wrong[kind].mean() for kind in KINDS},
    }


def switching_measures(trials: pd.DataFrame) -> dict[str, float]:
    """A cost is the time after a switch less that after a repeat. Congruencies weigh alike."""
    means = mean_rt(trials, "task", "congruency", "transition").unstack("transition")
    means = means.reindex(columns=["repeat", "switch"]).dropna()
    costs = (means["switch"] - means["repeat"]).groupby("task", observed=True).mean().to_dict()
    return {
        "repeat_rt_s": means["repeat"].mean(),
        "switch_rt_s": means["switch"].mean(),
        "switch_cost_s": means["switch"].mean() - means["repeat"].mean(),
        **{f"{task}_switch_cost_s": costs.get(task, np.nan) for task in ("colour", "word")},
        "congruency_effect_s": conflict_measures(trials)["congruency_effect_s"],
    }


def coherence_means(trials: pd.DataFrame, by: str = "coherence") -> pd.DataFrame:
    """The `accuracy`, the mean `rt` and the number `n` of all responses."""
    answered = trials[trials["rt"] > 0].astype({"correct": float})
    columns = {"accuracy": ("correct", "mean"), "rt": ("rt", "mean"), "n": ("rt", "size")}
    return answered.groupby(by, observed=True).agg(**columns)


def dots_measures(trials: pd.DataFrame) -> dict[str, float]:
    """Times are of all responses."""
    measures = {}
    for column, words in ("coherence", "at_{:g}"), ("instruction", "under_{}"):
        if column in trials:
            means = coherence_means(trials, column).reindex(sorted(trials[column].unique()))
            for level, row in means.iterrows():
                measures[f"accuracy_{words.format(level)}"] = row["accuracy"]
                measures[f"rt_{words.format(level)}_s"] = row["rt"]
    return measures


def selection_measures(trials: pd.DataFrame) -> dict[str, float]:
    """Shares are of the trials with a response."""
    answered = trials[trials["rt"] > 0]
    right, pair = _right(answered), answered["pair"].astype(str)
    test = answered["phase"] == "test"
    new = test & (pair != "AB")
    return {
        **{
            f"training_{two}": right[~test & (pair == two.upper())].mean()
            for two in ("ab", "cd", "ef")
        },
        "choose_a": right[new & pair.str.startswith("A")].mean(),
        "avoid_b": right[new & pair.str.startswith("B")].mean(),
        "training_rt_s": answered["rt"][~test].mean(),
        "test_rt_s": answered["rt"][test].mean(),
        "reward_rate": trials["reward"].mean(),
    }


def bandit_measures(trials: pd.DataFrame) -> dict[str, float]:
    """Early and late are a phase's first and last quarters. Times are of all responses."""
    measures = {}
    for phase, part in trials.groupby(trials.get("phase", np.ones(len(trials), int))):
        quarter = max(len(part) // 4, 1)
        for when, own in ("early", part[:quarter]), ("late", part[-quarter:]):
            measures[f"better_{when}_{phase}"] = _right(own).mean()
            measures[f"rt_{when}_{phase}_s"] = own["rt"].mean()
    return measures | {"reward_rate": trials["reward"].mean()}


def cue_measures(trials: pd.DataFrame) -> dict[str, float]:
    """Of pairs that are learned at once. Early and late are each pair's first and last quarters."""
    pairs = trials.groupby("cue", observed=True)
    quarter = (pairs["rt"].transform("size") // 4).clip(lower=1)
    parts = {f"in_{str(cue).lower()}": own for cue, own in pairs if pairs.ngroups <= MOST_CUES}
    parts["early"] = trials[pairs.cumcount() < quarter]
    parts["late"] = trials[pairs.cumcount(ascending=False) < quarter]
    answered = {name: own[own["rt"] > 0] for name, own in parts.items()}
    return {
        **{f"better_{name}": _right(own).mean() for name, own in answered.items()},
        **{f"rt_{name}_s": own["rt"].mean() for name, own in answered.items()},
        "reward_rate": trials["reward"].mean(),
    }


def _plain(trials: pd.DataFrame) -> dict[str, float]:
    times = trials["rt"][_right(trials)]
    return {"rt_s": times.mean(), "sd_s": times.std(), "accuracy": _right(trials).mean()}


def _right(trials: pd.DataFrame) -> pd.Series:
    return trials["correct"] == 1


def _rt(trials: pd.DataFrame) -> float:
    return trials["rt"][_right(trials)].mean()


BY_COLUMN = {
    "ssd": stopping_measures,
    "nogo": go_nogo_measures,
    "coherence": dots_measures,
    "pair": selection_measures,
    "cue": cue_measures,
    "reward": bandit_measures,
    "transition": switching_measures,
    "congruency": conflict_measures,
}
