"""The benchmark's one main figure: selectors against demands."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from bgswitch.analysis.figures import literal
from bgswitch.common import palette
from bgswitch.studies.benchmark.descriptions import DEMANDS
from bgswitch.studies.benchmark.entry import Entry
from bgswitch.studies.benchmark.plan import FULL, Plan
from bgswitch.studies.benchmark.scores import (
    best_reached,
    estimate,
    level_with_best,
    ranking,
    well_being,
)

ROW, COLUMN = 0.29, 0.98  # inches
DARKEST = 0.4  # of well-being
TITLES = {"tuned": "One set of parameters each, after equal tuning", "default": "As they come"}


def demands_figure(plan: Plan, entries: Sequence[Entry], version: str = "tuned") -> Figure:
    """`version` says whether the cells are for the tuned or the default parameters."""
    ranked, width = ranking(entries), COLUMN * len(plan.scenarios)
    figure = Figure(figsize=(max(6 + width, 10), 2.5 + ROW * len(ranked)), layout="constrained")
    cells, means = figure.subplots(1, 2, sharey=True, width_ratios=(width, 3.6))
    _draw_cells(cells, plan, ranked, version)
    _draw_means(means, ranked)
    cells.set_yticks(range(-1, len(ranked)), ["best reached", *(literal(e.label) for e in ranked)])
    cells.get_yticklabels()[0].set_fontstyle("italic")
    cells.set_ylim(len(ranked) - 0.5, -1.5)
    keys = [
        Line2D(
            [],
            [],
            marker="o",
            color=palette.BLUE,
            label="tuned: not significantly behind the first",
        ),
        Line2D([], [], marker="o", color=palette.BLACK, label="tuned: behind (95% intervals)"),
        Line2D(
            [], [], marker="o", ls="", mfc="white", mec=palette.GREY, label="default parameters"
        ),
    ]
    figure.legend(handles=keys, loc="outside lower center", ncols=3, frameon=False)
    rough = "" if plan.effort == FULL else "; a rough first look"
    figure.suptitle(f"Which selector suits which job? {TITLES[version]} (simulated{rough})")
    return figure


def _draw_cells(ax: Any, plan: Plan, ranked: Sequence[Entry], version: str) -> None:
    best = np.array([best_reached(ranked, name).well_being.mean() for name in plan.scenarios])
    scores = [
        [well_being(getattr(e, version), name).mean() for name in plan.scenarios] for e in ranked
    ]
    behind = best - scores
    ax.imshow(behind, cmap="Oranges", vmin=0, vmax=DARKEST, aspect="auto")
    for (row, column), value in np.ndenumerate(behind):
        colour = "white" if value > 0.6 * DARKEST else palette.BLACK
        ax.text(column, row, f"{value:.2f}", ha="center", va="center", color=colour)
    for column, value in enumerate(best):
        ax.text(column, -1, f"{value:.2f}", ha="center", va="center", fontstyle="italic")
    heads = [
        f"{textwrap.fill(DEMANDS[name], 12)}\n({name})" if plan.built_in else literal(name)
        for name in plan.scenarios
    ]
    ax.set_xticks(range(len(heads)), heads, fontsize=9.5)
    ax.xaxis.tick_top()
    whose = ",\nalso when tuned for that world alone" if plan.effort.specialists else ""
    ax.set_xlabel(f"Well-being short of the best that any selector reached{whose}")
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)


def _draw_means(ax: Any, ranked: Sequence[Entry]) -> None:
    level = level_with_best(ranked)
    for row, entry in enumerate(ranked):
        mean, low, high, _ = estimate(well_being(entry.tuned))
        colour = palette.BLUE if entry.label in level else palette.BLACK
        ax.plot(well_being(entry.default).mean(), row, "o", mfc="white", mec=palette.GREY, ms=5)
        ax.plot([low, high], [row, row], color=colour, lw=2, solid_capstyle="butt")
        ax.plot(mean, row, "o", color=colour, ms=5)
        if row % 2 == 0:
            ax.axhspan(row - 0.5, row + 0.5, color="#F2F2F2", lw=0, zorder=0)
    ax.set_xlabel("Mean well-being:\n1 − the largest need, and 0 after death")
    ax.spines[["top", "right", "left"]].set_visible(False)
    ax.tick_params(axis="y", length=0)
