"""Measures of go/no-go, and of stopping after Verbruggen et al. (2019). Times are seconds."""

import numpy as np
import pandas as pd
from scipy.special import ndtri

from bgswitch.common.jit import Array

STOP_RATES = 0.25, 0.75  # outside these, Verbruggen et al. advise against an estimate


def withholding(trials: pd.DataFrame) -> pd.Series:
    """Whether each trial is a stop trial or a no-go trial."""
    if "ssd" in trials:
        return trials["ssd"].notna()
    return trials["nogo"] == 1 if "nogo" in trials else pd.Series(False, trials.index)


def why_no_ssrt(rt: Array, ssd: Array) -> str:
    """Empty if the race model's estimate can be trusted."""
    go, signalled = rt[np.isnan(ssd)], rt[~np.isnan(ssd)]
    if not len(signalled) or not (go > 0).any():
        return "no stop trials" if not len(signalled) else "no go responses"
    low, high = STOP_RATES
    if not low <= (stopped := np.isnan(signalled).mean()) <= high:
        return f"stopped on {stopped:.1%} of the stop trials, outside {low:.0%} to {high:.0%}"
    if (signalled > 0).any() and signalled[signalled > 0].mean() >= go[go > 0].mean():
        return "failed stops are not faster than go responses"
    return ""


def ssrt(rt: Array, ssd: Array) -> float:
    """One participant's stop-signal reaction time, by the integration method.

    `ssd` is NaN in a go trial, and `rt` where there was no response. Every response counts, also a
    wrong or premature one, and an omitted go trial counts as the slowest.
    """
    if why_no_ssrt(rt, ssd):
        return np.nan
    go, failed = rt[np.isnan(ssd)], ~np.isnan(rt[~np.isnan(ssd)])
    filled = np.where(np.isnan(go), np.nanmax(go), go)
    finish = np.quantile(filled, failed.mean(), method="weibull")  # R's type 6
    return float(finish - np.nanmean(ssd))


def stopping_measures(trials: pd.DataFrame) -> dict[str, float]:
    """Of one participant's trials, with the columns `ssd`, `rt` and `correct`."""
    go, stop = trials[trials["ssd"].isna()], trials[trials["ssd"].notna()]
    return {
        "ssrt_s": ssrt(trials["rt"].to_numpy(float), trials["ssd"].to_numpy(float)),
        "stopped_share": stop["rt"].isna().mean(),
        "mean_ssd_s": stop["ssd"].mean(),
        "go_rt_s": _mean_rt(go),
        "failed_stop_rt_s": _mean_rt(stop),
        "go_error_rate": 1 - go["correct"][go["rt"].notna()].astype(float).mean(),
        "go_omission_rate": go["rt"].isna().mean(),
    }


def go_nogo_measures(trials: pd.DataFrame) -> dict[str, float]:
    """Of one participant's trials, with the columns `nogo`, `rt` and `correct`."""
    trials = trials.astype({"correct": float})
    go, nogo = trials[trials["nogo"] == 0], trials[trials["nogo"] == 1]
    # Half a response is added to each count, so that a flawless person has a finite d-prime.
    hits, alarms = (ndtri((x["rt"].count() + 0.5) / (len(x) + 1)) for x in (go, nogo))
    return {
        "accuracy": trials["correct"].mean(),
        "go_accuracy": go["correct"].mean(),
        "nogo_accuracy": nogo["correct"].mean(),
        "go_rt_s": _mean_rt(go[go["correct"] == 1]),
        "false_alarm_rt_s": _mean_rt(nogo),
        "d_prime": hits - alarms if len(go) and len(nogo) else np.nan,
    }


def _mean_rt(trials: pd.DataFrame) -> float:
    return trials["rt"][trials["rt"] > 0].mean()
