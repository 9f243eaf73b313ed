"""The figure of a foraging run: the path, and needs, saliences and gates over time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from bgswitch.analysis.figures import literal
from bgswitch.analysis.gates import behaviours
from bgswitch.common import palette
from bgswitch.common.jit import Array

# The palette's yellow is too faint on white paper.
COLOURS = {**palette.BEHAVIOUR, "explore": "#C9B800"}


@dataclass(frozen=True)
class Floor:
    size: tuple[float, float]
    pillars: Sequence[tuple[tuple[float, float], float]]
    troughs: Mapping[str, Array]
    trough_radius: float


def foraging_figure(
    rows: Array, names: Sequence[str], floor: Floor, metrics: Mapping[str, Any], title: str
) -> Figure:
    figure = Figure(figsize=(13, 6), layout="constrained")
    figure.suptitle(literal(title))
    axes = figure.subplot_mosaic("PN;PS;TG", width_ratios=(2, 3))
    colours = [COLOURS[name] for name in names]
    _path(axes["P"], rows, colours, floor)
    _numbers(axes["T"], metrics)
    time = rows["time"]
    axes["N"].plot(time, rows["hunger"], color=COLOURS["eat"], label="hunger")
    axes["N"].plot(time, rows["thirst"], color=COLOURS["drink"], label="thirst")
    hunted = rows["predator"] > 0
    axes["N"].fill_between(
        time, 0, 1, where=hunted, color=COLOURS["flee"], alpha=0.2, lw=0, label="predator"
    )
    for index, name in enumerate(names):
        axes["S"].plot(time, rows["salience"][:, index], color=colours[index], lw=1, label=name)
        top = 0.85 * rows["gate"][:, index] - index
        axes["G"].fill_between(time, -index, top, color=colours[index], lw=0)
    for key, label in ("N", "Need (1 is fatal)"), ("S", "Salience"):
        axes[key].set(ylabel=label, ylim=(0, 1.02))
        axes[key].legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    axes["G"].set(ylabel="Gate", xlabel="Time (s)")
    axes["G"].set_yticks(0.4 - np.arange(len(names)), names)
    for key in "NSG":
        axes[key].set_xlim(0, time[-1])
        axes[key].spines[["top", "right"]].set_visible(False)
    return figure


def _path(ax: Any, rows: Array, colours: list[str], floor: Floor) -> None:
    for centre, radius in floor.pillars:
        ax.add_patch(Circle(centre, radius, color="#B8B8B8"))
    for (name, places), behaviour in zip(floor.troughs.items(), ("eat", "drink"), strict=True):
        for x, y in places:
            ax.add_patch(Circle((x, y), floor.trough_radius, color=COLOURS[behaviour], alpha=0.35))
            ax.text(x, y + floor.trough_radius, name, ha="center", va="bottom", zorder=4)
    points = np.column_stack([rows["x"], rows["y"]])
    doing = behaviours(rows["gate"], rows["salience"])
    starts = np.flatnonzero(np.diff(doing, prepend=-2))
    pieces = [points[a : b + 1] for a, b in zip(starts, [*starts[1:], len(points)], strict=True)]
    ax.add_collection(
        LineCollection(pieces, colors=np.array([*colours, palette.GREY])[doing[starts]])
    )
    ax.plot(*points[-1], "o", color=palette.BLACK)
    half_x, half_y = np.divide(floor.size, 2)
    ax.set(xlim=(-half_x, half_x), ylim=(-half_y, half_y), aspect=1, xlabel="x (m)", ylabel="y (m)")
    ax.set_title("Path, in the colour of the behaviour", fontsize=10)


def _numbers(ax: Any, metrics: Mapping[str, Any]) -> None:
    delay = metrics["interruption_s"]
    lines = {
        "Survival": f"{metrics['survival_s']:g} s"
        + ("" if metrics["survived"] else f", killed by {metrics['fate']}"),
        "Well-being": f"{metrics['well_being']:.2f}",
        "Switches, dithers": "{switches_per_min:.1f}, {dithers_per_min:.1f} a minute".format(
            **metrics
        ),
        "Median interruption": f"{1000 * delay:.0f} ms" if metrics["threats"] else "no threat",
        "False alarms": f"{metrics['false_alarms']} in {metrics['whims']} whims",
        "Doing nothing": f"{metrics['idle_share']:.0%} of the time",
    }
    ax.axis("off")
    ax.text(0.05, 0.5, "\n".join(lines), va="center", linespacing=1.6, color="#555555")
    ax.text(0.45, 0.5, "\n".join(lines.values()), va="center", linespacing=1.6)
