"""The figure of a foraging run: the path, and needs, saliences and gates over time."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from bgswitch.analysis.figures import literal
from bgswitch.analysis.gates import behaviours
from bgswitch.analysis.stalls import stall_warning
from bgswitch.analysis.timelines import draw_gates, draw_lines, draw_saliences, on_paper
from bgswitch.common import palette
from bgswitch.common.jit import Array


@dataclass(frozen=True)
class Floor:
    size: tuple[float, float]
    pillars: Sequence[tuple[tuple[float, float], float]]
    troughs: Sequence[tuple[Any, Array]]
    """Each one's resource, with its `name` and `colour`, and its place."""
    trough_radius: float


def foraging_figure(
    rows: Array,
    colours: Mapping[str, str],
    needs: Mapping[str, str],
    floor: Floor,
    metrics: Mapping[str, Any],
    title: str,
) -> Figure:
    """`colours` are the behaviours', and `needs` gives each need's colour."""
    figure = Figure(figsize=(13, 6 + 0.3 * (len(colours) - 5)), layout="constrained")
    figure.suptitle(literal(title))
    axes, colours = figure.subplot_mosaic("PN;PS;TG", width_ratios=(2, 3)), on_paper(colours)
    _path(axes["P"], rows, list(colours.values()), floor)
    _numbers(axes["T"], metrics)
    time, hunted = rows["time"], rows["predator"] > 0
    if hunted.any():
        axes["N"].fill_between(
            time, 0, 1, where=hunted, color=colours["flee"], alpha=0.2, lw=0, label="predator"
        )
    if "stock" in (rows.dtype.names or ()):
        waning = rows["stock"][:, rows["stock"].min(axis=0) < 1]
        for line in axes["N"].plot(time, waning, ":", color=palette.GREY, lw=1)[:1]:
            line.set_label("a trough's stock")
    lines = {name: (rows[name], colour) for name, colour in needs.items()}
    draw_lines(axes["N"], time, lines, "Need")
    axes["N"].set_ylim(0, 1.02)
    draw_saliences(axes["S"], rows, colours)
    draw_gates(axes["G"], rows, colours)
    return figure


def _path(ax: Any, rows: Array, colours: list[str], floor: Floor) -> None:
    for centre, radius in floor.pillars:
        ax.add_patch(Circle(centre, radius, color="#B8B8B8"))
    for resource, (x, y) in floor.troughs:
        ax.add_patch(Circle((x, y), floor.trough_radius, color=resource.colour, alpha=0.35))
        ax.text(x, y + floor.trough_radius, resource.name, ha="center", va="bottom", zorder=4)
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
    delay, stalled = metrics["interruption_s"], metrics.get("stalled_share")
    lines = {
        "Survival": f"{metrics['survival_s']:g} s"
        + ("" if metrics["survived"] else f", killed by {metrics['fate']}"),
        "Well-being": f"{metrics['well_being']:.2f}",
        "Switches, dithers": "{switches_per_min:.1f}, {dithers_per_min:.1f} a minute".format(
            **metrics
        ),
        "Median interruption": f"{1000 * delay:.0f} ms" if metrics["threats"] else "no threat",
        "False alarms": f"{metrics['false_alarms']} in {metrics['whims']} whims",
        "Stalled": "not measured" if stalled is None else f"{stalled:.0%} of the time",
    }
    ax.axis("off")
    ax.text(0.05, 0.5, "\n".join(lines), va="center", linespacing=1.6, color="#555555")
    ax.text(0.5, 0.5, "\n".join(lines.values()), va="center", linespacing=1.6)
    if warning := stall_warning(metrics):
        ax.text(0.05, 0, textwrap.fill(warning, 66), va="top", color=palette.VERMILION, fontsize=9)
