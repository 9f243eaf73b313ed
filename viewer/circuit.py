"""The basal ganglia as a diagram, with a bar for each channel in each nucleus."""

from collections.abc import Sequence

import numpy as np
from pygame import Rect

from bgswitch.common import palette
from bgswitch.common.jit import Array
from bgswitch.scenarios.loop import SIGNAL
from bgswitch.selection import Selector
from bgswitch.viewer.canvas import DIM, INK, WELL, Canvas, Point

WIDTH, HEIGHT = 92, 48
NUCLEI = {  # label, and top left corner in the panel
    "ctx": ("cortex", (154, 34)),
    "trn": ("reticular n.", (296, 76)),
    "d2": ("striatum D2", (12, 118)),
    "d1": ("striatum D1", (154, 118)),
    "vl": ("thalamus", (296, 160)),
    "stn": ("STN", (83, 188)),
    "gpe": ("GPe", (12, 258)),
    "gpi": ("GPi: the brake", (154, 258)),
    "fs": ("interneuron", (12, 34)),
}
LINKS = (  # from, to, whether it excites, path
    ("ctx", "d1", True, ((200, 82), (200, 118))),
    ("ctx", "d2", True, ((200, 98), (76, 98), (76, 118))),
    ("ctx", "stn", True, ((129, 98), (129, 188))),
    ("ctx", "trn", True, ((246, 48), (342, 48), (342, 76))),
    ("ctx", "vl", True, ((246, 72), (262, 72), (262, 192), (296, 192))),
    ("vl", "ctx", True, ((296, 174), (278, 174), (278, 60), (246, 60))),
    ("vl", "trn", True, ((326, 160), (326, 124))),
    ("trn", "vl", False, ((358, 124), (358, 160))),
    ("d1", "gpi", False, ((214, 166), (214, 258))),
    ("d2", "gpe", False, ((34, 166), (34, 258))),
    ("stn", "gpe", True, ((94, 236), (94, 258))),
    ("stn", "gpi", True, ((164, 236), (164, 258))),
    ("gpe", "stn", False, ((60, 258), (60, 212), (83, 212))),
    ("gpe", "gpi", False, ((104, 284), (154, 284))),
    ("gpi", "vl", False, ((246, 284), (342, 284), (342, 208))),
    ("fs", "d2", False, ((34, 82), (34, 118))),
)


class CircuitDiagram:
    def __init__(self, nuclei: Sequence[str], box: Rect, colours: Sequence[str]) -> None:
        self._box, self._colours = box, colours
        self.boxes = {
            name: Rect(*NUCLEI[name][1], WIDTH, HEIGHT).move(box.topleft) for name in nuclei
        }

    def nucleus_at(self, point: Point) -> str | None:
        return next((name for name, box in self.boxes.items() if box.collidepoint(point)), None)

    def draw_still(self, canvas: Canvas) -> None:
        box = self._box
        canvas.panel(box, "Inside the basal ganglia")
        for source, target, excites, path in LINKS:
            if target in self.boxes and (source in self.boxes or source == "ctx"):
                _arrow(canvas, np.add(path, box.topleft), excites)
        if "ctx" not in self.boxes:
            canvas.text("saliences", (box.x + 200, box.y + 70), 13, anchor="center")
        for name, area in self.boxes.items():
            canvas.box(area, WELL, 5)
            canvas.text(NUCLEI[name][0], (area.centerx, area.y + 9), 11, anchor="center")
        y = box.bottom - 16
        for x, label, excites in (12, "excites", True), (96, "inhibits", False):
            _arrow(canvas, np.array([(box.x + x, y), (box.x + x + 22, y)]), excites)
            canvas.text(label, (box.x + x + 28, y), 11, DIM)
        canvas.text("bars: each action's activity", (box.right - 12, y), 11, DIM, "midright")

    def draw(self, canvas: Canvas, rows: Array, selector: Selector) -> None:
        pitch = (WIDTH - 10) / len(self._colours)
        for name, area in self.boxes.items():
            # GPi rests near 0.15, and its fall to 0 is the whole point, so it is drawn larger.
            levels = rows[SIGNAL + name][-1] * (2 if name == "gpi" else 1)
            for channel, colour in enumerate(self._colours):
                height = 1 + 25 * min(float(levels[channel]), 1)
                left = area.x + 6 + pitch * channel
                canvas.box((left, area.bottom - 4 - height, pitch - 2, height), colour)
            if lost := getattr(selector, f"lesion_{name}"):
                canvas.box(area, palette.VERMILION, 5, 2)
                canvas.text(
                    f"{lost:.0%} lost", (area.centerx, area.y + 28), 12, INK, "center", True
                )


def _arrow(canvas: Canvas, path: Array, excites: bool) -> None:
    canvas.line(path, DIM)
    tip, along = path[-1], np.sign(path[-1] - path[-2])
    if excites:
        aside = 4 * along[::-1]
        canvas.polygon([tip, tip - 8 * along + aside, tip - 8 * along - aside], DIM)
    else:
        canvas.dot(tip - 4 * along, 4, DIM)
