"""Sections 2.2, 3.4 and 3.5: how the time to select depends on salience."""

from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from bgswitch.analysis.figures import panels
from bgswitch.analysis.pieron import fit_pieron
from bgswitch.common.jit import Array
from bgswitch.selection import Selector, make_selector, reaction_times
from bgswitch.studies.reproduce.claim import Claim, Finding, claim
from bgswitch.studies.reproduce.stroop_runs import ms

COMPETITORS = (0.0, 0.1, 0.2, 0.3)
LEADS = np.linspace(0.25, 0.7, 10)


def _mean_time(selector: Selector, target: float, competitor: float) -> float:
    trials = 4000 if dict(selector)["noise"] else 1
    table = reaction_times(selector, [target, competitor], trials)
    return table["rt"][table["choice"] == 0].mean()


def _law_claim(name: str, called: str, where: str) -> Claim:
    @claim(
        f"pieron-{name}",
        f"Stafford 2003, {where}",
        f"{called} follows Piéron's law at several levels of a competitor.",
        "At each level, floor + scale × lead^-exponent explains 99% of the variance in mean time, "
        "with a positive exponent.",
        "The lead is the target's salience less the competitor's, from 0.25 to 0.7. The fit is in "
        "linear coordinates, as in appendix A.2, and parameters are the selector's defaults.",
    )
    def law() -> Finding:
        selector, rows = make_selector(name), []
        figure, (linear, logarithmic) = panels(1, 2)
        for competitor in COMPETITORS:
            times = np.array([_mean_time(selector, competitor + x, competitor) for x in LEADS])
            fit = fit_pieron(LEADS, times)
            rows.append({"competitor": competitor, **asdict(fit)})
            for ax, floor in ((linear, 0.0), (logarithmic, fit.floor)):
                _plot_fit(ax, times - floor, fit.time(LEADS) - floor, f"competitor {competitor}")
        linear.set(xlabel="lead", ylabel="mean time (ms)", title=name)
        linear.legend(frameon=False)
        logarithmic.set(
            xlabel="lead", ylabel="time above the floor (ms)", xscale="log", yscale="log"
        )
        logarithmic.xaxis.set_minor_formatter("{x:.1f}")
        table = pd.DataFrame(rows)
        worst, exponents = table["r_squared"].min(), table["exponent"]
        measured = (
            f"R² at least {worst:.4f}; exponents {exponents.min():.2f} to {exponents.max():.2f}."
        )
        return Finding(worst >= 0.99 and exponents.min() > 0, measured, figure, [table])

    return law


def _plot_fit(ax: Any, times: Array, fitted: Array, label: str) -> None:
    (dots,) = ax.plot(LEADS, 1000 * times, "o", markersize=4, label=label)
    ax.plot(LEADS, 1000 * fitted, color=dots.get_color(), linewidth=1)


accumulator = _law_claim("accumulator", "Cohen's accumulator", "figure 10")
diffusion = _law_claim("diffusion", "The diffusion model", "section 7.2.3")
later = _law_claim("later", "The LATER model", "section 7.2.3")
leaky_unit = _law_claim("threshold", "One leaky unit", "figure 16")
basal_ganglia = _law_claim("basal-ganglia", "The basal ganglia", "figures 15 and 17")


@claim(
    "absolute-salience",
    "Stafford 2003, section 3.5",
    "The basal ganglia answers 0.9 against 0.7 sooner than 0.5 against 0.3. To the accumulator "
    "they are the same.",
    "The basal ganglia is quicker on the higher pair; the accumulator's times agree within 1 ms.",
)
def absolute_salience() -> Finding:
    competitors = np.arange(0, 17) / 20
    figure, (ax,) = panels(size=(5.5, 3.6))
    pairs = {}
    for name in ("basal-ganglia", "accumulator"):
        selector = make_selector(name, noise=0.0)
        times = pd.Series(
            {level: _mean_time(selector, level + 0.2, level) for level in competitors}
        )
        ax.plot(1000 * times, marker=".", label=name)
        pairs[name] = times[0.3], times[0.7]
    ax.set(xlabel="competitor's salience (the target leads by 0.2)", ylabel="time to select (ms)")
    ax.legend(frameon=False)
    (low, high), (same, again) = pairs.values()
    measured = f"Basal ganglia {ms(low)} and {ms(high)}; accumulator {ms(same)} and {ms(again)}."
    return Finding(high < low and abs(same - again) <= 0.0011, measured, figure)
