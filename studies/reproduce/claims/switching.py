"""Sections 5.4, 7.2.3 and 7.8.3: what an earlier selection does to the next one."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from bgswitch.analysis.figures import panels
from bgswitch.analysis.stroop_figures import soa_figure
from bgswitch.common.jit import Array
from bgswitch.selection import Selector, make_selector, start
from bgswitch.studies.reproduce import stroop_runs as runs
from bgswitch.studies.reproduce.claim import Finding, claim
from bgswitch.studies.reproduce.stroop_runs import ms

CHANNELS, TARGET, COMPETITOR, EARLIER = 6, 0, 1, 2
COMPETITORS = np.arange(0, 21) / 50
BASAL_GANGLIA = make_selector("basal-ganglia")


@claim(
    "competitor-facilitation",
    "Stafford 2003, figure 33",
    "When the basal ganglia must let go of an earlier response, a moderate competitor speeds "
    "the new one.",
    "After an earlier selection, some competitor saves more than 5 ms and a strong one costs "
    "time. From rest, none saves more than 1 ms.",
    "The earlier salience and the target are both 0.5.",
)
def facilitation() -> Finding:
    after, rested = _times(BASAL_GANGLIA), _times(BASAL_GANGLIA, earlier=0)
    return Finding(
        _saving(after) > 0.005 and after.iloc[-1] > after.iloc[0] and _saving(rested) <= 0.001,
        f"A competitor of {after.idxmin()} saves {ms(_saving(after))}; from rest the most saved "
        f"is {ms(_saving(rested))}.",
        _figure({"after an earlier selection": after, "from rest": rested}),
    )


@claim(
    "competitor-facilitation-gap",
    "Stafford 2003, section 5.4",
    "Competitor facilitation survives a short gap after the earlier salience, and fades as the "
    "gap grows.",
    "The saving is above 0 at 50 ms, never grows with the gap, and is 1 ms at most at 500 ms.",
)
def fading() -> Finding:
    curves = {gap: _times(BASAL_GANGLIA, gap=gap) for gap in (0, 50, 100, 200, 500)}
    savings = pd.Series({gap: _saving(times) for gap, times in curves.items()})
    return Finding(
        savings[50] > 0 and savings.is_monotonic_decreasing and savings[500] <= 0.001,
        f"Savings: {', '.join(f'{ms(saved)} at {gap} ms' for gap, saved in savings.items())}.",
        _figure({f"gap of {gap} ms": times for gap, times in curves.items()}),
    )


@claim(
    "competitor-facilitation-accumulator",
    "Stafford 2003, section 5.4",
    "Cohen's accumulator shows no competitor facilitation.",
    "No competitor saves time, whether the counters restart after a choice or are kept.",
)
def none_in_accumulator() -> Finding:
    curves = {
        f"counters: {rule}": _times(make_selector("accumulator", noise=0.0, after_choice=rule))
        for rule in ("reset", "keep")
    }
    most = max(map(_saving, curves.values()))
    return Finding(most == 0, f"The most saved is {ms(most)}.", _figure(curves))


@claim(
    "switch-cost",
    "Stafford 2003, section 7.8.3",
    "With no competitor, selection is slower when an earlier response must be let go.",
    "At every target salience from 0.3 to 1, selecting after an earlier salience of 0.5 takes "
    "longer than from rest.",
)
def switch_cost() -> Finding:
    targets = np.arange(6, 21) / 20
    after, rested = (_race(BASAL_GANGLIA, targets, 0.0, earlier, 0) for earlier in (0.5, 0.0))
    curves = {"after an earlier selection": after, "from rest": rested}
    cost = after - rested
    return Finding(
        cost.min() > 0,
        f"The cost runs from {ms(cost.min())} to {ms(cost.max())}.",
        _figure({name: pd.Series(times, targets) for name, times in curves.items()}, "target"),
    )


@claim(
    "no-go-signal",
    "Stafford 2003, section 7.2.3",
    "A no-go signal on a third channel holds the basal ganglia until the relevant part appears.",
    "Model 2, which errs at long leads without the signal, makes no error with it.",
    "The thesis proposes the signal and does not simulate it. Its salience, 0.6, is chosen here.",
)
def no_go() -> Finding:
    off, on = (runs.soa_experiment(runs.as_in_thesis("model-2", no_go=on)) for on in (False, True))
    return Finding(
        on["correct"].all() and not off["correct"].all(),
        f"Without: {runs.describe_errors(off)}. With: {runs.describe_errors(on)}.",
        soa_figure({"model-2, without": off, "model-2, with no-go": on}),
    )


def _race(
    selector: Selector, target: Array | float, competitor: Array | float, earlier: float, gap: int
) -> Array:
    """Times to select the target, `gap` ms after a second of the earlier salience."""
    salience = np.zeros((np.size(target + competitor), CHANNELS))
    switch = start(selector, CHANNELS, len(salience))
    switch.advance(earlier * np.eye(CHANNELS)[EARLIER], 1000)
    if gap:
        switch.advance(salience, gap)
    salience[:, TARGET], salience[:, COMPETITOR] = target, competitor
    switch.race(salience, 10_000, responses=EARLIER)
    return np.where(switch.choice == TARGET, switch.decision_time, np.nan)


def _times(selector: Selector, earlier: float = 0.5, gap: int = 0) -> pd.Series:
    return pd.Series(_race(selector, 0.5, COMPETITORS, earlier, gap), COMPETITORS)


def _saving(times: pd.Series) -> float:
    return round(times.iloc[0] - times.min(), 6)


def _figure(curves: Mapping[str, pd.Series], varied: str = "competitor") -> Figure:
    figure, (ax,) = panels(size=(5.5, 3.6))
    for label, times in curves.items():
        ax.plot(1000 * times, marker=".", label=label)
    ax.set(xlabel=f"{varied}'s salience", ylabel="time to select the target (ms)")
    ax.legend(frameon=False)
    return figure
