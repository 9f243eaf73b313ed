"""The thesis's two Stroop experiments, and the judgements that its models share."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from bgswitch.agent.front_ends import FrontEnd, make_front_end
from bgswitch.agent.trial_batch import run_trials
from bgswitch.analysis import stroop
from bgswitch.analysis.stroop_figures import six_figure, soa_figure
from bgswitch.envs.trials.stroop import StroopDesign
from bgswitch.studies.reproduce.claim import Finding

SOAS = np.round([*np.arange(-2, -0.45, 0.1), *np.arange(-0.4, 0.41, 0.05)], 2).tolist()
SIX_CRITERION = (
    "r of 0.98 or more with people's six means, no error, and in colour naming "
    "interference above facilitation above 0."
)
PLATEAU_CRITERION = (
    "No wrong or premature response at any SOA from -2 to +0.4 s, and incongruent colour naming "
    "within 5 ms of one level at leads of 0.4 s and more."
)


def as_in_thesis(name: str, **changes: Any) -> FrontEnd:
    """The thesis runs single trials, so it has no wait channel."""
    return make_front_end(name, wait=0.0, **changes)


def experiment(front_end: FrontEnd, **design: Any) -> pd.DataFrame:
    """Every condition, decided without noise by the model's own selector."""
    plan = StroopDesign.parse({"deadline": 5.0, **design})
    return run_trials(front_end, None, plan.conditions(), plan)


def soa_experiment(front_end: FrontEnd, soas: Sequence[float] = SOAS) -> pd.DataFrame:
    return experiment(front_end, soas=soas)


def ms(seconds: float) -> str:
    return f"{1000 * seconds:.0f} ms"


def six_conditions(front_end: FrontEnd) -> Finding:
    trials = experiment(front_end)
    means = stroop.six_means(trials)
    line = stroop.fit_to_people(means)
    interference, facilitation = stroop.interference(means), stroop.facilitation(means)
    columns = {"raw": means, "scaled": line.intercept + line.slope * means, "people": stroop.PEOPLE}
    return Finding(
        line.r >= 0.98 and interference > facilitation > 0 and trials["correct"].all(),
        f"r = {line.r:.3f}; raw interference {ms(interference)}, facilitation {ms(facilitation)}.",
        six_figure(means, f"{front_end.name}, raw times"),
        [(1000 * pd.DataFrame(columns)).round().add_suffix(" (ms)").reset_index()],
    )


def conflict_times(trials: pd.DataFrame) -> pd.Series:
    """Incongruent colour naming by SOA; NaN where it was wrong."""
    return stroop.mean_rt(trials, "task", "congruency", "soa")["colour", "incongruent"]


def wrong_soas(trials: pd.DataFrame) -> pd.Series:
    """The SOAs at which a response named the wrong colour."""
    wrong = trials["response"].notna() & (trials["response"] != trials["target"])
    return trials.loc[wrong, "soa"]


def describe_errors(trials: pd.DataFrame) -> str:
    wrong = wrong_soas(trials)
    return f"wrong from a lead of {ms(-wrong.max())}" if len(wrong) else "no wrong response"


def plateau(front_end: FrontEnd) -> Finding:
    trials = soa_experiment(front_end)
    times = conflict_times(trials)
    early = times[times.index <= -0.4].dropna()
    return Finding(
        trials["correct"].all() and np.ptp(early) <= 0.005,
        f"{describe_errors(trials).capitalize()}; at leads of 0.4 s and more, correct times run "
        f"from {ms(early.min())} to {ms(early.max())}.",
        soa_figure({f"{front_end.name}, raw times": trials}),
    )
