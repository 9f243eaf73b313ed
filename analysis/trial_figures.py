"""A figure for the trials of any reaction-time task. The table's columns say which task it is."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from bgswitch.analysis import trial_measures as measures
from bgswitch.analysis.figures import literal, panels
from bgswitch.analysis.people_figure import conflict_figure, draw_histograms
from bgswitch.analysis.stopping import go_nogo_measures, stopping_measures
from bgswitch.analysis.stroop import mean_rt
from bgswitch.analysis.stroop_figures import TASK_COLOURS, TASK_NAMES
from bgswitch.common import palette

LEARNING_BINS = 16


def trial_figure(trials: pd.DataFrame) -> Figure:
    """Of one participant."""
    if column := measures.defining_column(trials):
        return BY_COLUMN[column](trials)
    figure, (times,) = panels()
    right = trials["correct"] == 1
    draw_histograms(times, {"correct": trials["rt"][right], "wrong": trials["rt"][~right]})
    return figure


def _stopping(trials: pd.DataFrame) -> Figure:
    figure, (stairs, chance, times) = panels(1, 3, (4.2, 3.6))
    stop, go = trials[trials["ssd"].notna()], trials[trials["ssd"].isna()]
    delay, failed, number = 1000 * stop["ssd"], stop["rt"].notna(), np.arange(1, len(stop) + 1)
    stairs.plot(number, delay, color=palette.GREY, linewidth=0.8)
    stairs.plot(number[~failed], delay[~failed], "o", markersize=3, label="stopped")
    stairs.plot(number[failed], delay[failed], "x", markersize=4, label="failed")
    stairs.set(xlabel="stop trial", ylabel="delay of the stop signal (ms)", title="The staircase")
    stairs.legend(frameon=False)
    by_delay = failed.groupby(delay.round())
    chance.plot(by_delay.mean(), color=palette.GREY, linewidth=0.8)
    chance.scatter(
        by_delay.size().index, by_delay.mean(), 400 * by_delay.size() / max(len(stop), 1)
    )
    chance.set(
        xlabel="delay of the stop signal (ms)", ylabel="share of failed stops", ylim=(-0.05, 1.05)
    )
    chance.set_title("A dot's area is its share of the trials")
    draw_histograms(times, {"go": go["rt"], "failed stop": stop["rt"]})
    estimate = stopping_measures(trials)["ssrt_s"]
    times.set_title(f"SSRT {1000 * estimate:.0f} ms" if np.isfinite(estimate) else "No SSRT")
    return figure


def _go_nogo(trials: pd.DataFrame) -> Figure:
    figure, (accuracy, times) = panels(1, 2)
    found, nogo = go_nogo_measures(trials), trials["nogo"] == 1
    accuracy.bar(["go", "no-go"], [100 * found["go_accuracy"], 100 * found["nogo_accuracy"]])
    accuracy.set(ylabel="correct (%)", ylim=(0, 100))
    draw_histograms(times, {"go": trials["rt"][~nogo], "false alarm": trials["rt"][nogo]})
    return figure


def _dots(trials: pd.DataFrame) -> Figure:
    figure, (accuracy, time, times) = panels(1, 3, (4.2, 3.6))
    told = trials.get("instruction", pd.Series("all", trials.index))
    parts = {literal(name): part for name, part in trials.groupby(told, observed=True)}
    for name, part in parts.items():
        means = measures.coherence_means(part)
        accuracy.plot(100 * means.index, 100 * means["accuracy"], "o-", label=name)
        time.plot(100 * means.index, 1000 * means["rt"], "o-")
    accuracy.set(xlabel="coherence (%)", ylabel="correct (%)")
    time.set(xlabel="coherence (%)", ylabel="mean reaction time (ms)")
    accuracy.legend(frameon=False, title="asked for")
    draw_histograms(times, {name: part["rt"] for name, part in parts.items()})
    return figure


def _learning(trials: pd.DataFrame) -> Figure:
    column = measures.defining_column(trials)
    tested = column == "pair"
    apart = tested or (column == "cue" and trials["cue"].nunique() <= measures.MOST_CUES)
    figure, (better, time, *test) = panels(1, 2 + tested, (4.2, 3.6))
    training = trials[trials["phase"] != "test"] if tested else trials
    width = max(len(training) // (LEARNING_BINS // (1 + 3 * apart)), 1)
    bins = training.assign(middle=np.arange(len(training)) // width * width + (width + 1) / 2)
    for name, part in bins.groupby(column, observed=True) if apart else [("", bins)]:
        means = measures.coherence_means(part, "middle")
        better.plot(100 * means["accuracy"], "o-", markersize=4, label=literal(name))
        time.plot(1000 * means["rt"], "o-", markersize=4)
    better.set(xlabel="trial", ylabel="choices of the better symbol (%)", ylim=(-3, 103))
    time.set(xlabel="trial", ylabel="mean reaction time (ms)")
    better.axhline(50, color=palette.GREY, linewidth=0.8)
    if apart and len(training):
        better.legend(frameon=False, title="pair")
    if tested:
        _draw_test(test[0], measures.selection_measures(trials))
    elif column == "reward" and "phase" in trials:
        for swap in np.flatnonzero(np.diff(pd.factorize(trials["phase"])[0])) + 1.5:
            for ax in better, time:
                ax.axvline(swap, color=palette.BLACK, linestyle=":")
        better.set_title("The symbols swap at a dotted line")
    return figure


def _draw_test(ax: Any, found: dict[str, float]) -> None:
    ax.bar(["choose A", "avoid B"], [100 * found["choose_a"], 100 * found["avoid_b"]])
    ax.axhline(50, color=palette.GREY, linewidth=0.8)
    ax.set(ylabel="share of new pairs (%)", ylim=(0, 100), title="The test, without feedback")


def _switching(trials: pd.DataFrame) -> Figure:
    figure, (means, times) = panels(1, 2)
    by_task, kinds = mean_rt(trials, "task", "transition").to_dict(), ("repeat", "switch")
    for task, name in TASK_NAMES.items():
        line = [1000 * by_task.get((task, kind), np.nan) for kind in kinds]
        means.plot(kinds, line, "o-", color=TASK_COLOURS[task], label=name)
    means.set(ylabel="mean correct reaction time (ms)", xlim=(-0.3, 1.3))
    means.legend(frameon=False)
    right = trials[trials["correct"] == 1]
    draw_histograms(times, {kind: right["rt"][right["transition"] == kind] for kind in kinds})
    return figure


BY_COLUMN: dict[str, Callable[[pd.DataFrame], Figure]] = {
    "ssd": _stopping,
    "nogo": _go_nogo,
    "coherence": _dots,
    "pair": _learning,
    "cue": _learning,
    "reward": _learning,
    "transition": _switching,
    "congruency": conflict_figure,
}
