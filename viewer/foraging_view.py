"""The dashboard of a foraging run."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from pygame import Rect

from bgswitch.analysis.gates import behaviours
from bgswitch.analysis.stalls import STALL_NEED
from bgswitch.envs.foraging.bodies import pillars
from bgswitch.envs.foraging.cameras import make_scene
from bgswitch.envs.foraging.layout import ALIVE, CAUGHT
from bgswitch.envs.foraging.senses import nearest
from bgswitch.envs.foraging.task import TROUGH_RADIUS
from bgswitch.envs.shapes import rgb
from bgswitch.viewer.canvas import BACKGROUND, DIM, INK, Canvas, Point, font
from bgswitch.viewer.dashboard import FULL, HISTORY, Moment, Panels, View

AMBLING = 0.05  # m/s
DOING = {
    "eat": "eating",
    "drink": "drinking",
    "flee": "fleeing",
    "explore": "exploring",
    "rest": "resting",
}


class ForagingView(View):
    def __init__(self, scenario: Any, layout: Panels = FULL, scale: float = 1.0) -> None:
        super().__init__(scenario, layout, scale)
        self._scene, self._inventory = make_scene(scenario, self.scene_size), scenario.inventory
        self._colours, self._pillars = scenario.colours, pillars(scenario.arena)
        self._trail = np.array([rgb(colour) for colour in (*self._colours.values(), DIM)])
        self._roomy = layout.scene.width > 500

    def channels(self) -> Mapping[str, str]:
        return self._colours

    def floor_point(self, point: Point) -> tuple[float, float]:
        """The place in the arena that a point in design units shows."""
        column, row = np.subtract(point, self.layout.scene.topleft) * self.scale
        return self._scene.floor_point(column, row)

    def draw_task(self, canvas: Canvas, moment: Moment) -> None:
        rows, now = moment.rows, moment.now
        doing = behaviours(rows["gate"], rows["salience"])
        freshness = 1 - (moment.time - rows["time"]) / HISTORY
        moving = rows["speed"] > 0.02
        places = np.column_stack([rows["x"], rows["y"]])[moving]
        trail = places, np.column_stack([self._trail[doing], 0.7 * freshness**2])[moving]
        troughs = moment.scenario.troughs_at(moment.time)
        stock = now["stock"] if "stock" in now.dtype.names else np.ones(len(troughs))
        canvas.picture(self._scene.draw(now, moment.time, troughs, stock, trail), self.layout.scene)
        name = list(self._colours)[doing[-1]] if doing[-1] >= 0 else ""
        canvas.surface.set_clip(canvas.pixels(self.layout.scene))
        self._draw_sight(canvas, now, troughs, stock)
        self._draw_action(canvas, moment, name)
        if now["predator"] and self._roomy:
            side = 0.5 if now["predator_y"] > now["y"] else -0.7  # away from the robot's tag
            self._tag(canvas, "predator", (now["predator_x"], now["predator_y"], 0.7), side, INK)
        text, colour = self._caption(now, name)
        self._tag(canvas, text, (now["x"], now["y"], 0.1), self.scenario.robot.radius + 0.2, colour)
        canvas.surface.set_clip(None)
        self._draw_needs(canvas, moment)

    def close(self) -> None:
        self._scene.close()

    def _at(self, place: Point) -> tuple[Any, float]:
        """Where a point of the arena is drawn, and how many design units a metre is there."""
        *pixel, size = self._scene.project(place) / self.scale
        return np.add(pixel, self.layout.scene.topleft), size

    def _draw_sight(self, canvas: Canvas, now: Any, troughs: Any, stock: Any) -> None:
        """A dashed line to each trough that the robot sees. It knows of no others."""
        looking = self._pillars, now["x"], now["y"], self.scenario.sight
        seen = [
            nearest(troughs, each.troughs.start, each.troughs.stop, *looking)
            for number, each in enumerate(self._inventory.supplies)
            if not ("dropout" in now.dtype.names and now["dropout"][number])
        ]
        (robot, size), radius = self._at((now["x"], now["y"], 0)), self.scenario.robot.radius
        for index, (supply, (x, y)) in enumerate(zip(self._inventory.owners, troughs, strict=True)):
            absence = "gone" if supply.away and not stock[index] else "unseen" * (index not in seen)
            text = ", ".join(
                filter(None, (supply.name, "dangerous" * bool(supply.danger), absence))
            )
            colour = DIM if absence else INK
            canvas.text(
                text,
                self._at((x, y - TROUGH_RADIUS - 0.08, 0))[0],
                12 if self._roomy else 10,
                colour,
                "midtop",
            )
            way = self._at((x, y, 0))[0] - robot
            length = float(np.hypot(*way))
            for along in np.arange(radius * size + 2, length - 12, 12) if not absence else ():
                canvas.line(robot + np.outer([along, along + 5], way / length), supply.colour)

    def _draw_action(self, canvas: Canvas, moment: Moment, name: str) -> None:
        """Morsels that fly into the robot as it feeds, and streaks behind it as it flees."""
        now = moment.now
        at, radius = complex(now["x"], now["y"]), self.scenario.robot.radius
        for supply in self._inventory.supplies:
            for morsel in range(9) if now[supply.column] > 0 and now["fate"] == ALIVE else ():
                flown = (1.4 * moment.time + 0.382 * morsel) % 1
                spot = at + (radius + 0.4) * (1 - 0.8 * flown) * np.exp(2j * np.pi * morsel / 9)
                point, size = self._at((spot.real, spot.imag, 0.1 + 0.9 * flown * (1 - flown)))
                canvas.dot(point, 0.045 * size, INK)
                canvas.dot(point, 0.035 * size, supply.colour)
        for side in (-0.7, 0, 0.7) if name == "flee" and now["fate"] == ALIVE else ():
            behind = np.array([0.05, 0.15 + 0.7 * now["speed"]]) + radius
            ends = at + np.exp(1j * now["heading"]) * (1j * side * radius - behind)
            streak = [self._at((end.real, end.imag, 0.1))[0] for end in ends]
            canvas.line(streak, self._colours["flee"], 3)

    def _caption(self, now: Any, name: str) -> tuple[str, str]:
        if (fate := int(now["fate"])) != ALIVE:
            return "caught" if fate == CAUGHT else f"died of {self._inventory.fates[fate]}", INK
        if not name:
            needy = max(now[need.name] for need in self._inventory.needs) > STALL_NEED
            feeding = any(now[supply.column] for supply in self._inventory.supplies)
            unsure = "ambling" if now["speed"] > AMBLING else "content"
            return "nibbling" if feeding else "hesitating" if needy else unsure, DIM
        for supply in self._inventory.supplies:
            if supply.behaviour == name and not now[supply.column]:
                return f"going to {supply.name}", self._colours[name]
        return DOING.get(name, name), self._colours[name]

    def _tag(self, canvas: Canvas, text: str, place: Point, above: float, colour: str) -> None:
        (x, y), size = self._at(place)
        points = 13 if self._roomy else 10
        box = Rect(0, 0, font(points, True).size(text)[0] + points, 1.5 * points)
        box = box.move_to(midbottom=(x, y - above * size)).clamp(self.layout.scene)
        canvas.box(box, colour, 10)
        canvas.text(text, box.center, points, BACKGROUND, "center", True)

    def _draw_needs(self, canvas: Canvas, moment: Moment) -> None:
        box, needs = self.layout.task, self._inventory.needs
        canvas.panel(box, "Needs" + " (a full bar is fatal)" * all(need.fatal for need in needs))
        columns = 1 + (len(needs) > 4)
        pitch, width = (box.height - 62) / -(-len(needs) // columns), (box.width - 12) / columns
        for index, need in enumerate(needs):
            x, y = (
                box.x + 12 + index % columns * width,
                box.y + 30 + pitch * (index // columns + 0.5),
            )
            height, room = min(pitch - 4, 18), min(78, width / 2)
            canvas.text(need.name, (x, y), min(height + 2, 14), room=room - 4)
            bar = x + room, y - height / 2, width - room - 12, height
            canvas.bar(bar, moment.now[need.name], need.colour)
        switches, dithers = counts(moment)
        canvas.text(f"switches {switches}", (box.x + 12, box.bottom - 18), 15)
        text = f"dithers {dithers}" + " (meals given up)" * (box.width > 320)
        canvas.text(text, (box.right - 12, box.bottom - 18), 15, anchor="midright")


def counts(moment: Moment) -> tuple[int, int]:
    """Switches and dithers so far. A bout is known to be a dither once the next has begun."""
    dithers = moment.tables["bouts"]["dither"].to_numpy()[: moment.bouts_begun][:-1]
    return moment.switches, int(dithers.sum())
