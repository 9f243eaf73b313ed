"""Stroop results drawn beside people's. Times are shown in milliseconds."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from bgswitch.analysis import stroop
from bgswitch.analysis.figures import panels
from bgswitch.common import palette

TASK_NAMES = {"colour": "colour naming", "word": "word reading"}
TASK_COLOURS = {"colour": palette.BLUE, "word": palette.ORANGE}
TASK_LINES = {"colour": "-", "word": ":"}
PEOPLE_STYLE = {"linestyle": "--", "marker": "s", "markerfacecolor": "white"}


def six_figure(means: pd.Series, title: str) -> Figure:
    """The raw means, and the same means after the regression, beside people's."""
    figure, (raw, scaled) = panels(1, 2)
    plot_six(raw, means)
    raw.set_title(title)
    plot_six_beside_people(scaled, means)
    return figure


def plot_six(ax: Any, means: pd.Series, suffix: str = "", **style: Any) -> None:
    for task, name in TASK_NAMES.items():
        line = {"color": TASK_COLOURS[task], "marker": "o", **style}
        ax.plot(stroop.CONGRUENCIES, 1000 * means[task].to_numpy(), label=name + suffix, **line)
    ax.set(ylabel="reaction time (ms)", xticks=range(3), xlim=(-0.3, 2.3))
    _legend(ax)


def plot_six_beside_people(ax: Any, means: pd.Series) -> None:
    line = stroop.fit_to_people(means)
    plot_six(ax, stroop.PEOPLE, ", people", **PEOPLE_STYLE)
    title = f"People: {stroop.PEOPLE_SOURCE}"
    if np.isfinite(line.r):
        plot_six(ax, line.intercept + line.slope * means, ", model")
        title += (
            f"\nModel: {line.slope:.2f} × raw + {1000 * line.intercept:.0f} ms, r = {line.r:.3f}"
        )
    ax.set_title(title, fontsize="medium")


def soa_figure(runs: Mapping[str, pd.DataFrame]) -> Figure:
    """A panel for each table of trials, and one for people."""
    figure, axes = panels(1, len(runs) + 1, (4.4, 3.9))
    for ax, (title, trials) in zip(axes, runs.items(), strict=False):
        _plot_soa(ax, stroop.mean_rt(trials, "soa", "task", "congruency").unstack([1, 2]), title)
        wrong = trials.loc[trials["outcome"].isin(["error", "premature"]), "soa"].unique()
        if len(wrong):
            marks = {"color": palette.BLACK, "transform": ax.get_xaxis_transform()}
            ax.plot(1000 * wrong, [0.03] * len(wrong), "x", label="wrong or premature", **marks)
        _legend(ax)
    _plot_soa(axes[-1], stroop.PEOPLE_SOA, f"People: {stroop.PEOPLE_SOA_SOURCE}")
    _legend(axes[-1])
    return figure


def modes_figure(trials: pd.DataFrame) -> Figure:
    """The six conditions for each way to answer, and people's spoken answers."""
    modes = trials.groupby("mode", observed=True)
    figure, axes = panels(1, len(modes) + 1, (4.0, 3.6), sharey=True)
    for ax, (mode, part) in zip(axes, modes, strict=False):
        plot_six(ax, stroop.six_means(part))
        ax.set_title(f"Model, {mode}", fontsize="medium")
    plot_six(axes[-1], stroop.PEOPLE, **PEOPLE_STYLE)
    axes[-1].set_title(f"People, vocal: {stroop.PEOPLE_SOURCE}", fontsize="medium")
    return figure


def _plot_soa(ax: Any, means: pd.DataFrame, title: str) -> None:
    for (task, congruency), times in means.items():
        style = {"color": palette.CONGRUENCY[congruency], "linestyle": TASK_LINES[task]}
        label = f"{task}, {congruency}"
        ax.plot(
            1000 * times.index, 1000 * times, marker="." * (len(times) < 40), label=label, **style
        )
    ax.set(xlabel="SOA (ms); below 0, the irrelevant part is first", ylabel="reaction time (ms)")
    ax.set_title(title, fontsize="medium")
    ax.margins(y=0.1)


def _legend(ax: Any) -> None:
    """Below the axes, where it can cover no data."""
    drop = -0.2 if ax.get_xlabel() else -0.1
    ax.legend(
        frameon=False, fontsize="small", ncols=2, loc="upper center", bbox_to_anchor=(0.5, drop)
    )
