"""Section 3.6: the shape of the basal ganglia's reaction times under noise."""

from typing import Any

import numpy as np
import pandas as pd

from bgswitch.agent.trial_batch import run_trials
from bgswitch.analysis.figures import panels
from bgswitch.common import palette
from bgswitch.envs.trials.stroop import StroopDesign
from bgswitch.selection import make_selector, reaction_times
from bgswitch.studies.reproduce.claim import Finding, claim
from bgswitch.studies.reproduce.stroop_runs import as_in_thesis

TRIALS = 20_000
STANDARD_ERROR = (6 / TRIALS) ** 0.5  # of a skewness near 0
KINDS = {"noise": "noise inside the circuit", "input_noise": "noise on the saliences"}
LEVELS = (0.05, 0.1, 0.2)


@claim(
    "noise-skew",
    "Stafford 2003, figure 18",
    "Gaussian noise, on the saliences or inside the circuit, skews times to the right, and more "
    "noise skews them more.",
    "For both kinds, at half, once and twice the thesis's SD of 0.1, skewness is positive and "
    "rises; from 0.1 on it is over three standard errors.",
    "The table adds an SD of 0.4. So much noise inside the circuit makes errors common and cuts "
    "off slow trials, and the skew stops growing.",
    seconds=5,
)
def noise_skew() -> Finding:
    figure, axes = panels(1, 2)
    rows = []
    for ax, (kind, title) in zip(axes, KINDS.items(), strict=True):
        for sd in (*LEVELS, 0.4):
            selector = make_selector("basal-ganglia", **{kind: sd})
            table = reaction_times(selector, [0.5, 0, 0, 0, 0, 0], TRIALS)
            times = table["rt"][table["choice"] == 0]
            rows.append((title, sd, times.skew(), 1 - len(times) / TRIALS))
            _histogram(ax, times, f"SD {sd}")
        ax.set_title(title.capitalize())
    table = pd.DataFrame(rows, columns=["kind", "SD", "skewness", "share of errors"])
    skews = table[table["SD"].isin(LEVELS)]["skewness"].to_numpy().reshape(2, -1)
    holds = skews.min() > 0 and np.diff(skews).min() > 0 and skews[:, 1].min() > 3 * STANDARD_ERROR
    inside, outside = (", ".join(f"{skew:.2f}" for skew in row) for row in skews)
    return Finding(holds, f"Inside: {inside}. On the saliences: {outside}.", figure, [table])


@claim(
    "noise-skew-order",
    "Stafford 2003, section 3.6",
    "Model 1 is least skewed on congruent trials. People are least skewed on neutral ones "
    "(Mewhort et al. 1992), a miss that the thesis admits.",
    "With noise of SD 0.1 inside the circuit, congruent colour naming has the lowest skewness.",
    "What is reproduced here is the model's failure to match people.",
    seconds=3,
)
def skew_order() -> Finding:
    design = StroopDesign(tasks=("colour",), fixation=0.2)
    selector = make_selector("basal-ganglia", noise=0.1)
    trials = run_trials(as_in_thesis("model-1"), selector, design.conditions(TRIALS // 4), design)
    conditions = trials[trials["correct"]].groupby("congruency")["rt"]
    figure, (ax,) = panels(size=(5.5, 3.6))
    for congruency, times in conditions:
        _histogram(ax, times, congruency, color=palette.CONGRUENCY[congruency])
    skews = conditions.skew()
    measured = ", ".join(f"{name} {skew:.2f}" for name, skew in skews.items())
    return Finding(skews.idxmin() == "congruent", f"Skewness: {measured}.", figure)


def _histogram(ax: Any, times: pd.Series, label: str, **style: Any) -> None:
    milliseconds = (1000 * times).round()
    width = max(1, round(milliseconds.std() / 4))
    edges = np.arange(milliseconds.min() - 0.5, milliseconds.max() + width, width)
    ax.hist(milliseconds, edges, density=True, histtype="step", label=label, **style)
    ax.set(xlabel="reaction time (ms)", ylabel="density")
    ax.legend(frameon=False)
