"""Lee, Pitt and Myung: conflict monitoring against expectancy in the flanker task."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from bgswitch.agent.front_ends.registry import make_front_end
from bgswitch.agent.trial_batch import run_trials
from bgswitch.analysis.figures import panels
from bgswitch.analysis.sequence import draw_sequences, sequence_means
from bgswitch.envs.trials.flanker import FlankerDesign
from bgswitch.selection import Selector, make_selector
from bgswitch.studies.fit.classify import MIXTURE, classify
from bgswitch.studies.fit.linear import CONFLICT, EXPECTANCY
from bgswitch.studies.fit.results import FitFailed
from bgswitch.studies.fit.simulated import mixed_group, schedules
from bgswitch.studies.reproduce.claim import Finding, claim

PAPER = "Lee, Pitt & Myung"
PATTERN = (
    "The sequence effect, (cI − cC) − (iI − iC), is above 0 at both repetition rates under "
    "conflict monitoring. Under expectancy it is above 0 at 70% and below 0 at 30%. Every 95% "
    "interval excludes 0."
)
MOST_ERRORS = 0.16
LEAST_RIGHT = 22


@claim(
    "flanker-linear",
    f"{PAPER}, figure 4",
    "Conflict monitoring gives the sequence effect at any repetition rate; expectancy reverses it "
    "when alternations are common.",
    PATTERN,
    "The paper's parameters, on 40 simulated people with 6,000 trials each.",
)
def linear() -> Finding:
    trials, rng = schedules(40, trials=6000), np.random.default_rng(0)
    models = (CONFLICT, EXPECTANCY)
    return _pattern({model.name: model.simulate(model.figure_4, trials, rng) for model in models})


@claim(
    "flanker-networks",
    f"{PAPER}, Model Predictions",
    "The networks, deciding by their own threshold, give the same pattern.",
    f"{PATTERN} Under {MOST_ERRORS:.0%} of incongruent trials are errors.",
    "The paper gives no values for its control loop; they are chosen here. Times are decision "
    "times of 200 simulated people in the paper's design.",
    seconds=2,
)
def networks() -> Finding:
    return _networks(None, 200)


@claim(
    "flanker-basal-ganglia",
    f"Beyond {PAPER}",
    "The pattern survives when the basal ganglia makes the networks' decisions.",
    f"{PATTERN} Under {MOST_ERRORS:.0%} of incongruent trials are errors.",
    "The paper makes no such claim. The networks' parameters are unchanged; 100 simulated people.",
    seconds=4,
)
def basal_ganglia() -> Finding:
    return _networks(make_selector("basal-ganglia"), 100)


@claim(
    "flanker-mixture",
    f"{PAPER}, figures 5 to 7",
    "The hierarchical mixture tells people who monitor conflict from people who expect.",
    f"At least {LEAST_RIGHT} of 24 simulated people are classified rightly, with R-hat under 1.05.",
    "The paper's own participants' data are not at hand, so neither its split of 15 and 9 nor its "
    "costs can be checked. These 15 and 9 are simulated: 240 trials each, figure 4's parameters, "
    "effects that vary by ±20% and baselines with an SD of 40 ms.",
    extra=("bayes", "numpyro"),
    seconds=35,
)
def mixture() -> Finding:
    trials = mixed_group()
    try:
        found = classify(trials)
    except FitFailed as failure:
        return Finding(False, str(failure), panels()[0])
    truth = trials.groupby("participant")["model"].first() == EXPECTANCY.name
    chance = found.participants.set_index("participant")["p_expectancy"]
    right = int(((chance > 0.5) == truth[chance.index]).sum())
    measured = f"{right} of {len(truth)} are right. {found.summary.splitlines()[1]}"
    return Finding(right >= LEAST_RIGHT, measured, found.figures[MIXTURE], [found.tables[MIXTURE]])


def _networks(selector: Selector | None, people: int) -> Finding:
    trials = schedules(people)
    runs = {
        name: run_trials(make_front_end(name), selector, trials, FlankerDesign())
        for name in ("cm-network", "eb-network")
    }
    found = _pattern(runs)
    errors = [
        1 - run["correct"][run["congruency"] == "incongruent"].mean() for run in runs.values()
    ]
    measured = f"{found.measured} Incongruent errors: {errors[0]:.1%} and {errors[1]:.1%}."
    return Finding(found.holds and max(errors) < MOST_ERRORS, measured, found.figure, found.tables)


def _pattern(runs: Mapping[str, pd.DataFrame]) -> Finding:
    """`runs` holds conflict monitoring, and then expectancy."""
    means = {name: sequence_means(trials) for name, trials in runs.items()}
    table = pd.concat(means, names=["model"]).reset_index("model").drop(columns="n")
    table[["mean", "ci_low", "ci_high"]] *= 1000
    effects = table[table["measure"] == "sequence_effect"]
    signs = np.array([1, 1, -1, 1])
    holds = bool((effects[["ci_low", "ci_high"]].to_numpy().T * signs > 0).all())
    measured = "; ".join(
        f"{row.model} at {row.repetition:.0%}: {row.mean:+.1f} ms "
        f"({row.ci_low:+.1f} to {row.ci_high:+.1f})"
        for row in effects.itertuples()
    )
    shown = table.rename(columns={"mean": "mean (ms)"})
    return Finding(holds, measured + ".", _figure(means), [shown])


def _figure(means: Mapping[str, pd.DataFrame]) -> Figure:
    figure, axes = panels(1, len(means), sharey=True)
    for ax, (name, each) in zip(axes, means.items(), strict=True):
        draw_sequences(ax, each)
        ax.set_title(name)
    return figure
