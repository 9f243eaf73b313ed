"""Reaction times as they collect: a row of dots for each condition."""

from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from pygame import Rect

from bgswitch.common import palette
from bgswitch.viewer.canvas import DIM, INK, WELL, Canvas

MOST_DOTS = 400
LEGEND = "yellow: wrong"
ORDER = ("congruent", "neutral", "incongruent")
TASK_WORDS = {"colour": "ink", "word": "word"}
MODE_WORDS = {"vocal": "voice", "manual": "hand"}
Condition = tuple[str, str, str]  # mode, task, congruency


def conditions(design: Any) -> dict[Condition, str]:
    """A design's conditions, each labelled by what tells it from the others."""
    modes = dict.fromkeys(getattr(design, "modes", ["manual"]))
    tasks = dict.fromkeys(design.tasks_and_soas[0])
    kinds = [kind for kind in ORDER if kind in getattr(design, "congruencies", ORDER[::2])]
    labels = {}
    for mode, task, kind in product(modes, tasks, kinds):
        words = [MODE_WORDS[mode]] * (len(modes) > 1) + [TASK_WORDS.get(task, "")] * (
            len(tasks) > 1
        )
        labels[mode, task, kind] = ", ".join([*words, kind])
    return labels


def draw_times(
    canvas: Canvas,
    box: Rect,
    labels: dict[Condition, str],
    trials: pd.DataFrame,
    longest: float = 0.0,
    size: float = 11,
) -> None:
    """Fill `box`. The axis runs at least to `longest` seconds, and `size` is the lettering's."""
    rts, right = trials["rt"].to_numpy(float), trials["correct"].to_numpy(bool)
    keys = list(zip(trials["mode"], trials["task"], trials["congruency"], strict=True))
    rows = np.array([list(labels).index(key) for key in keys], int)
    top = 0.2 * np.ceil(np.nanmax([0.4, longest, *rts]) / 0.2 + 1e-6)
    margin = 0.54 * size * max(map(len, [LEGEND, *labels.values()])) + size
    plot = Rect(box.x + margin, box.y, box.width - margin - 2.6 * size, box.height - 1.7 * size)
    pitch = plot.height / len(labels)
    across = plot.x + plot.width * rts.clip(0) / top
    # The golden ratio spreads equal times evenly over their row.
    down = plot.y + pitch * (rows + 0.22 + 0.56 * (np.arange(len(rows)) * 0.618 % 1))
    for row, ((_, _, kind), label) in enumerate(labels.items()):
        y, mine = plot.y + pitch * row, rows == row
        canvas.text(label, (box.x, y + pitch / 2), size)
        canvas.box((plot.x, y + 1, plot.width, pitch - 2), WELL, 3)
        for trial in np.flatnonzero(mine & np.isfinite(rts))[-MOST_DOTS // len(labels) :]:
            colour = palette.CONGRUENCY[kind] if right[trial] else palette.YELLOW
            canvas.dot((across[trial], down[trial]), 0.22 * size, colour)
        if (mine & right).any():
            mean = rts[mine & right].mean()
            canvas.box((plot.x + plot.width * mean / top - 0.7, y + 1, 1.4, pitch - 2), INK)
            canvas.text(f"{1000 * mean:.0f}", (box.right, y + pitch / 2), size, anchor="midright")
    y = box.bottom - 0.7 * size
    canvas.text("0", (plot.x, y), size, DIM)
    canvas.text(f"{1000 * top:.0f} ms", (plot.right, y), size, DIM, "midright")
    if (np.isfinite(rts) & ~right).any():
        canvas.text(LEGEND, (box.x, y), size, palette.YELLOW)
