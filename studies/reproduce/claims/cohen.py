"""Chapter 2: Cohen's model with its published weights."""

import numpy as np
import pandas as pd

from bgswitch.agent.front_ends import FrontEnd
from bgswitch.analysis.figures import panels
from bgswitch.analysis.stroop import CONGRUENCIES
from bgswitch.analysis.stroop_figures import soa_figure
from bgswitch.envs.trials.stimulus import INK, NEUTRAL, Percept
from bgswitch.studies.reproduce import stroop_runs as runs
from bgswitch.studies.reproduce.claim import Finding, claim

TABLE_A1 = pd.DataFrame(
    {"logistic": [0.48, 0.27, 0.64], "linear": [0.46, 0.24, 0.68]}, CONGRUENCIES
)
FINE_SOAS = (np.arange(-100, 21) / 50).tolist()


@claim(
    "cohen-six-conditions",
    "Stafford 2003, figure 4",
    "Cohen's model gives the six basic Stroop means.",
    runs.SIX_CRITERION,
)
def six_conditions() -> Finding:
    return runs.six_conditions(runs.as_in_thesis("cohen"))


@claim(
    "cohen-table-a1",
    "Stafford 2003, table A1",
    "The evidence for the right colour falls in conflict about as much as it rises in congruence.",
    "All six values of the table, to within 0.01.",
)
def table_a1() -> Finding:
    found = {units: _evidence(runs.as_in_thesis("cohen", units=units)) for units in TABLE_A1}
    table = pd.DataFrame(found, CONGRUENCIES)
    figure, axes = panels(1, 2, sharey=True)
    for ax, units in zip(axes, TABLE_A1, strict=True):
        ax.bar(CONGRUENCIES, table[units], label="measured")
        ax.plot(CONGRUENCIES, TABLE_A1[units], "k_", markersize=40, label="thesis")
        ax.set(title=f"{units} units", ylabel="target's output less its rival's")
    axes[0].legend(frameon=False, markerscale=0.4)
    worst = (table - TABLE_A1).abs().to_numpy().max()
    both = table.round(3).join(TABLE_A1.add_suffix(" (thesis)")).reset_index(names="congruency")
    return Finding(worst <= 0.01, f"The largest difference is {worst:.3f}.", figure, [both])


@claim(
    "cohen-linear-units",
    "Stafford 2003, figure 8",
    "Interference exceeds facilitation with piecewise linear units too, so the response "
    "mechanism causes it, not the logistic curve.",
    runs.SIX_CRITERION,
)
def linear_units() -> Finding:
    return runs.six_conditions(runs.as_in_thesis("cohen", units="linear"))


@claim(
    "cohen-soa",
    "Stafford 2003, figure 13",
    "With a bias of -4.9, interference never levels off, and a word that leads by 1320 ms "
    "makes the accumulator answer wrongly.",
    "Incongruent colour naming slows with every 0.2 s of lead, and the first wrong response "
    "comes within 10% of 1320 ms.",
    "The 12 ms cycle was chosen to fit the thesis's times, so the size of this lead is no "
    "independent test. That there is such a lead does not depend on it.",
)
def soa() -> Finding:
    trials = runs.soa_experiment(runs.as_in_thesis("cohen", bias=-4.9), FINE_SOAS)
    leading = runs.conflict_times(trials).loc[:0].dropna()[::-10]
    lead = -runs.wrong_soas(trials).max()
    return Finding(
        (np.diff(leading) > 0).all() and abs(lead / 1.32 - 1) <= 0.1,
        f"Times rise from {runs.ms(leading.iloc[0])} to {runs.ms(leading.iloc[-1])}; "
        f"{runs.describe_errors(trials)}.",
        soa_figure({"cohen, bias -4.9, raw times": trials}),
    )


@claim(
    "cohen-soa-usual-bias",
    "Stafford 2003, section 2.4.2",
    "With the usual bias of -4, the model already errs when the word leads by 400 ms.",
    "A wrong response at a lead of 400 ms or less.",
    "The model does err sooner with this bias, but not as soon. The thesis does not give the "
    "length of a cycle. An error at 400 ms needs a cycle of 7 ms or less, and its 1320 ms for the "
    "other bias needs 12 ms, so no one length gives both. It may have rescaled each simulation.",
)
def soa_usual_bias() -> Finding:
    trials = runs.soa_experiment(runs.as_in_thesis("cohen"), FINE_SOAS)
    return Finding(
        runs.wrong_soas(trials).max() >= -0.4,
        f"{runs.describe_errors(trials).capitalize()}.",
        soa_figure({"cohen, bias -4, raw times": trials}),
    )


def _evidence(front_end: FrontEnd) -> np.ndarray:
    """Red's lead at equilibrium, for red ink with no word, the word green and the word red."""
    percept = Percept(np.array([[0, NEUTRAL], [0, 1], [0, 0]]), np.full(3, INK), np.zeros(3, bool))
    pathways = front_end.start(2, 3, 0.001, 0)
    pathways.settle(percept)
    red, green = pathways.signals()["responses"].T
    return red - green
