"""The dashboard of a foraging run."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from bgswitch.agent.drives import BEHAVIOURS
from bgswitch.analysis.gates import OFF, behaviours
from bgswitch.common import palette
from bgswitch.envs.foraging.scene import FLYING_HEIGHT, ArenaScene
from bgswitch.envs.foraging.task import TROUGH_RADIUS
from bgswitch.envs.shapes import rgb
from bgswitch.viewer.canvas import BACKGROUND, DIM, INK, Canvas, Point, font
from bgswitch.viewer.dashboard import FULL, HISTORY, Layout, Moment, View

COLOURS = {name: palette.BEHAVIOUR[name] for name in BEHAVIOURS}
DOING = ("eating", "drinking", "fleeing", "exploring", "resting", "nothing selected")
SEEKING = ("going to food", "going to water")
DEATHS = ("", "died of hunger", "died of thirst", "caught")
_TAGS = (*COLOURS.values(), DIM)
_TRAIL = np.array([rgb(colour) for colour in _TAGS])


class ForagingView(View):
    def __init__(self, scenario: Any, layout: Layout = FULL, scale: float = 1.0) -> None:
        super().__init__(scenario, layout, scale)
        self._scene = ArenaScene(scenario.arena, self.scene_size)

    def channels(self) -> Mapping[str, str]:
        return COLOURS

    def floor_point(self, point: Point) -> tuple[float, float]:
        """The place in the arena that a point in design units shows."""
        column, row = np.subtract(point, self.layout.scene.topleft) * self.scale
        return self._scene.stage.floor_point(column, row)

    def draw_task(self, canvas: Canvas, moment: Moment) -> None:
        rows, now = moment.rows, moment.now
        doing = behaviours(rows["gate"], rows["salience"])
        freshness = 1 - (moment.time - rows["time"]) / HISTORY
        moving = rows["speed"] > 0.02
        places = np.column_stack([rows["x"], rows["y"]])[moving]
        colours = np.column_stack([_TRAIL[doing], 0.7 * freshness**2])[moving]
        troughs = moment.scenario.troughs_at(moment.time)
        canvas.picture(
            self._scene.draw(now, moment.time, troughs, (places, colours)), self.layout.scene
        )
        for name, spots in troughs.items():
            for x, y in spots:
                canvas.text(name, self._at((x, y - TROUGH_RADIUS - 0.22, 0)), 13, INK, "center")
        if now["predator"]:
            above = now["predator_x"], now["predator_y"], FLYING_HEIGHT + 0.7
            self._tag(canvas, "predator", above, INK)
        self._tag_robot(canvas, now, int(doing[-1]))
        self._draw_needs(canvas, moment)

    def close(self) -> None:
        self._scene.close()

    def _at(self, place: Point) -> tuple[float, float]:
        box = self.layout.scene
        x, y = self._scene.stage.project(place)[:2] / self.scale + box.topleft
        return np.clip(x, box.left + 66, box.right - 66), np.clip(y, box.top + 12, box.bottom - 12)

    def _tag_robot(self, canvas: Canvas, now: Any, doing: int) -> None:
        text, colour = DOING[doing], _TAGS[doing]
        if 0 <= doing < len(SEEKING) and now["eaten"] + now["drunk"] == 0:
            text = SEEKING[doing]
        if doing < 0 and now["gate"].max() >= OFF:
            text = "hesitating"
        if now["fate"]:
            text, colour = DEATHS[int(now["fate"])], INK
        self._tag(canvas, text, (now["x"], now["y"] + 0.2, 0.55), colour)

    def _tag(self, canvas: Canvas, text: str, place: Point, colour: str) -> None:
        (x, y), width = self._at(place), font(13, True).size(text)[0] + 16
        canvas.box((x - width / 2, y - 14, width, 20), colour, 10)
        canvas.text(text, (x, y - 4), 13, BACKGROUND, "center", True)

    def _draw_needs(self, canvas: Canvas, moment: Moment) -> None:
        box = self.layout.task
        canvas.panel(box, "Needs (a full bar is fatal)")
        for y, need, behaviour in (box.y + 44, "hunger", "eat"), (box.y + 70, "thirst", "drink"):
            canvas.text(need, (box.x + 12, y))
            canvas.bar(
                (box.x + 90, y - 9, box.width - 102, 18), moment.now[need], COLOURS[behaviour]
            )
        switches, dithers = counts(moment)
        canvas.text(f"switches {switches}", (box.x + 12, box.y + 102), 15)
        wide = box.width > 300
        text = f"dithers {dithers}" + " (meals given up)" * wide
        canvas.text(text, (box.right - 12, box.y + 102), 15, anchor="midright")


def counts(moment: Moment) -> tuple[int, int]:
    """Switches and dithers so far. A bout is known to be a dither once the next has begun."""
    bouts = moment.tables["bouts"]
    begun = int(np.searchsorted(bouts["start"].to_numpy(), moment.time - 1e-9))
    names = bouts["behaviour"].to_numpy()[:begun]
    return int((names[1:] != names[:-1]).sum()), int(bouts["dither"].to_numpy()[:begun][:-1].sum())
