"""The arena as a picture."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from bgswitch.common import palette
from bgswitch.common.jit import Array
from bgswitch.envs.foraging.bodies import PILLAR_HEIGHT, WHEEL_RADIUS, walls
from bgswitch.envs.foraging.senses import WHIM_DISTANCE
from bgswitch.envs.foraging.task import TROUGH_RADIUS, Arena
from bgswitch.envs.physics import Physics
from bgswitch.envs.shapes import box, lathe, rgb
from bgswitch.envs.stage import OFFSTAGE, SHADOW, Camera, Pose, Stage

FLOOR, WALL, PILLAR = "#4A5260", "#8791A1", "#AEB6C2"
TROUGH_COLOURS = {"food": palette.BEHAVIOUR["eat"], "water": palette.BEHAVIOUR["drink"]}
FLYING_HEIGHT = 0.7
ELEVATION, FIELD_OF_VIEW = math.radians(52), 28


class ArenaScene:
    def __init__(self, arena: Arena, size: tuple[int, int]) -> None:
        self._arena = arena
        self.stage = stage = Stage(size, _camera(arena, size), self._scenery)
        for pillar in arena.obstacles:
            stage.paint(stage.still, np.add(pillar.at, 0.07), pillar.radius + 0.16, SHADOW, 0.45)
        self._robot = stage.cast.load("forager.urdf", OFFSTAGE)
        self._hawk = stage.cast.load("hawk.urdf", OFFSTAGE)

    def draw(
        self,
        state: Any,
        time: float,
        troughs: Mapping[str, Array],
        trail: tuple[Array, Array] | None = None,
    ) -> Array:
        """`state` is one robot's record. `trail` is its (x, y) places and their RGBA colours."""
        stage, frame = self.stage, self.stage.backdrop()
        for name, places in troughs.items():
            colour = np.array(rgb(TROUGH_COLOURS[name]))
            stage.paint(frame, places, TROUGH_RADIUS + 0.05, (*(colour + 255) / 2, 1))
            stage.paint(frame, places, TROUGH_RADIUS, (*colour, 1))
        if trail is not None:
            stage.paint(frame, trail[0], 0.028, trail[1])
        x, y, heading = float(state["x"]), float(state["y"]), float(state["heading"])
        stage.paint(frame, (x + 0.03, y + 0.03), 0.3, SHADOW, 0.5)
        poses = [Pose(self._robot, (x, y, WHEEL_RADIUS), 0.22, heading)]
        if state["whim"]:
            angle = heading + state["whim_bearing"]
            spot = x + WHIM_DISTANCE * np.cos(angle), y + WHIM_DISTANCE * np.sin(angle)
            stage.paint(frame, spot, 0.22, (*rgb(palette.BEHAVIOUR["flee"]), 0.9), 0.6)
        if state["predator"]:
            at = float(state["predator_x"]), float(state["predator_y"])
            stage.paint(frame, at, 0.4, SHADOW, 0.7)
            beat = 0.45 * math.sin(14 * time)
            aim = math.atan2(y - at[1], x - at[0])
            poses.append(Pose(self._hawk, (*at, FLYING_HEIGHT), 0.45, aim, ((0, beat), (1, beat))))
        return stage.show(frame, poses)

    def close(self) -> None:
        self.stage.close()

    def _scenery(self, physics: Physics) -> list[int]:
        arena = self._arena
        for centre, half_sides in walls(arena, 0.1):
            box(physics, centre, half_sides, WALL)
        for pillar in arena.obstacles:
            radius, top = pillar.radius, PILLAR_HEIGHT
            profile = [(radius, 0), (radius, top - 0.03), (radius - 0.03, top), (0, top)]
            lathe(physics, (*pillar.at, 0), profile, PILLAR)
        return [box(physics, (0, 0, -0.01), (arena.width / 2, arena.depth / 2, 0.01), FLOOR)]


def _camera(arena: Arena, size: tuple[int, int]) -> Camera:
    """The nearest camera, at a fixed elevation, that sees the whole arena."""
    slope = math.tan(math.radians(FIELD_OF_VIEW) / 2)
    half_x, half_y = arena.width / 2 + 0.25, arena.depth / 2 + 0.25
    sin, cos = math.sin(ELEVATION), math.cos(ELEVATION)
    to_fit = max(half_x / (slope * size[0] / size[1]), 0.95 * half_y * sin / slope)
    distance, aim = to_fit + half_y * cos, -0.07 * half_y
    return Camera((0, aim - distance * cos, distance * sin), (0, aim, 0), FIELD_OF_VIEW)
