"""The arena as a picture, through any of the cameras."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bgswitch.common import palette
from bgswitch.common.jit import Array
from bgswitch.envs.foraging.senses import WHIM_DISTANCE
from bgswitch.envs.foraging.task import TROUGH_RADIUS, ForagingTask
from bgswitch.envs.lens import Lens
from bgswitch.envs.shapes import rgb

FLOOR, WALL, PILLAR = "#4A5260", "#8791A1", "#AEB6C2"
FOLLOWING_ZOOM = 2


class ArenaScene:
    """Paints the floor. A subclass sets `lens`, for `whole_size`, and draws what stands on it.

    The camera that follows the robot shows a part of a larger picture.
    """

    lens: Lens

    def __init__(self, task: ForagingTask, size: tuple[int, int]) -> None:
        self.task, self._size, self._corner = task, np.array(size), np.zeros(2, int)
        zoom = FOLLOWING_ZOOM if task.camera == "follow" else 1
        self.whole_size = size[0] * zoom, size[1] * zoom
        owners = task.inventory.owners
        self._colours = np.array([rgb(each.colour) for each in owners])
        self._sizes = np.array([each.size for each in owners])

    def draw(
        self,
        state: Any,
        time: float,
        troughs: Array,
        stock: Array,
        trail: tuple[Array, Array] | None = None,
    ) -> Array:
        """`state` is one robot's record. `trail` is its (x, y) places and their RGBA colours."""
        lens, x, y = self.lens, float(state["x"]), float(state["y"])
        frame = self.ground(x, y)
        for place, colour, share in zip(troughs, self._colours, self._sizes * stock, strict=True):
            lens.paint(frame, place, TROUGH_RADIUS + 0.05, (*(colour + 255) / 2, 1))
            lens.paint(frame, place, TROUGH_RADIUS, (*colour / 5, 1))
            lens.paint(frame, place, TROUGH_RADIUS * np.sqrt(share), (*colour, 1))
        if trail is not None:
            lens.paint(frame, trail[0], 0.028, trail[1])
        if state["whim"]:
            angle = state["heading"] + state["whim_bearing"]
            spot = x + WHIM_DISTANCE * np.cos(angle), y + WHIM_DISTANCE * np.sin(angle)
            lens.paint(frame, spot, 0.22, (*rgb(palette.BEHAVIOUR["flee"]), 0.9), 0.6)
        self.draw_bodies(frame, state, time)
        centred = lens.project((x, y, 0))[:2] - self._size / 2
        self._corner = centred.clip(0, self.whole_size - self._size).round().astype(int)
        (left, top), (right, bottom) = self._corner, self._corner + self._size
        return np.ascontiguousarray(frame[top:bottom, left:right])

    def project(self, points: ArrayLike) -> Array:
        """Each 3D point's column and row in the last picture, and its pixels per metre."""
        return self.lens.project(points) - (*self._corner, 0)

    def floor_point(self, column: float, row: float) -> tuple[float, float]:
        return self.lens.floor_point(*self._corner + np.array([column, row]))

    def ground(self, x: float, y: float) -> Array:
        """A new picture of what never moves, for a robot at this place."""
        return self.lens.backdrop()

    def draw_bodies(self, frame: Array, state: Any, time: float) -> None:
        raise NotImplementedError

    def close(self) -> None:
        pass
