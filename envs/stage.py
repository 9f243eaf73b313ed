"""Smooth 3D pictures from a fixed camera, quickly and without a GPU.

A whole frame from PyBullet takes over 100 ms. So the still scene is rendered once, and each
moving body alone through a frustum cropped around it; the two are merged by depth. Both are
supersampled. PyBullet's shadows are broken, so shadows and trails are painted on the floor.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from bgswitch.common import palette
from bgswitch.common.jit import Array, clip, kernel
from bgswitch.envs.physics import Physics
from bgswitch.envs.shapes import Point, rgb

NEAR, FAR = 0.2, 400.0
SAMPLES = 2  # along each side of a pixel
SHADOW = (8, 10, 16, 0.5)
OFFSTAGE = (0, 0, -1000)
LIGHT = {
    "lightDirection": (-2, -3, 6),
    "lightAmbientCoeff": 0.58,
    "lightDiffuseCoeff": 0.46,
    "lightSpecularCoeff": 0.0,
}


@dataclass(frozen=True)
class Camera:
    eye: Point
    target: Point
    field_of_view: float  # vertical, in degrees


@dataclass(frozen=True)
class Pose:
    """Where a moving body is. All of it must lie within `radius` of `position`."""

    body: int
    position: tuple[float, float, float]
    radius: float
    heading: float = 0.0
    joints: tuple[tuple[int, float], ...] = ()


class Stage:
    """`scenery` builds the still scene, and returns the bodies that are its floor.

    Load moving bodies into `cast` at `OFFSTAGE`. For each frame: `backdrop`, `paint`, `show`.
    """

    def __init__(
        self,
        size: tuple[int, int],
        camera: Camera,
        scenery: Callable[[Physics], Sequence[int]],
    ) -> None:
        self.size, self.cast = size, Physics()
        self._eye = np.array(camera.eye, float)
        self._view = self.cast.computeViewMatrix(camera.eye, camera.target, (0, 0, 1))
        self._to_camera = np.reshape(self._view, (4, 4))[:, :3]
        self._focal = size[1] / 2 / np.tan(np.radians(camera.field_of_view) / 2)
        self._sprites: dict[int, tuple[Pose, tuple[int, int, Array, Array]]] = {}
        floors = scenery(self.cast)
        colour, self._depth, bodies = self._render(self.cast, 0, 0, *size)
        self.cast.resetSimulation()
        colour[bodies < 0, :3] = rgb(palette.BACKDROP)
        self.still = _shrunk(colour[..., :3]).round().astype(np.uint8)
        self._floor = _shrunk(np.isin(bodies, floors))

    def backdrop(self) -> Array:
        return self.still.copy()

    def project(self, points: ArrayLike) -> Array:
        """For each 3D point: its pixel column, its pixel row, and pixels per metre there."""
        seen = np.asarray(points, float) @ self._to_camera[:3] + self._to_camera[3]
        scale = self._focal / -seen[..., 2]
        column, row = (
            self.size[0] / 2 + seen[..., 0] * scale,
            self.size[1] / 2 - seen[..., 1] * scale,
        )
        return np.stack([column, row, scale], axis=-1)

    def floor_point(self, column: float, row: float) -> tuple[float, float]:
        """The point of the plane z = 0 that a pixel shows."""
        ray = self._to_camera[:3] @ (
            column - self.size[0] / 2,
            self.size[1] / 2 - row,
            -self._focal,
        )
        x, y, _ = self._eye - ray * self._eye[2] / ray[2]
        return float(x), float(y)

    def paint(
        self, frame: Array, places: ArrayLike, radius: float, rgba: ArrayLike, blur: float = 0
    ) -> None:
        """Discs on the floor at (x, y) `places`. Alpha runs to 1, and so does `blur`."""
        flat = np.reshape(places, (-1, 2))
        points = np.column_stack([flat, np.zeros(len(flat))])
        squash = self._eye[2] / np.linalg.norm(points - self._eye, axis=1)
        colours = np.empty((len(flat), 4))
        colours[:] = rgba
        _discs(frame, self._floor, self.project(points), squash, colours, radius, float(blur))

    def show(self, frame: Array, poses: Sequence[Pose]) -> Array:
        """Draw moving bodies, far ones first. One that has not moved is not rendered again."""
        for pose in sorted(poses, key=lambda pose: -np.linalg.norm(self._eye - pose.position)):
            if pose.body not in self._sprites or self._sprites[pose.body][0] != pose:
                self._sprites[pose.body] = pose, self._sprite(pose)
            _merge(frame, self._depth, *self._sprites[pose.body][1])
        return frame

    def close(self) -> None:
        self.cast.close()

    def _sprite(self, pose: Pose) -> tuple[int, int, Array, Array]:
        column, row, scale = self.project(pose.position)
        reach = int(np.clip(1.15 * pose.radius * scale + 2, 1, max(self.size)))
        left, top = int(column) - reach, int(row) - reach
        turn = self.cast.getQuaternionFromEuler((0, 0, pose.heading))
        self.cast.resetBasePositionAndOrientation(pose.body, pose.position, turn)
        for joint, angle in pose.joints:
            self.cast.resetJointState(pose.body, joint, angle)
        colour, depth, bodies = self._render(self.cast, left, top, 2 * reach, 2 * reach)
        self.cast.resetBasePositionAndOrientation(pose.body, OFFSTAGE, turn)
        depth[bodies < 0] = np.inf
        return left, top, colour, depth

    def _render(
        self, physics: Physics, left: int, top: int, width: int, height: int
    ) -> tuple[Array, Array, Array]:
        x, y, unit = left - self.size[0] / 2, self.size[1] / 2 - top, NEAR / self._focal
        frustum = physics.computeProjectionMatrix(
            x * unit, (x + width) * unit, (y - height) * unit, y * unit, NEAR, FAR
        )
        rows, columns = height * SAMPLES, width * SAMPLES
        *_, colour, depth, bodies = physics.getCameraImage(
            columns, rows, self._view, frustum, renderer=physics.ER_TINY_RENDERER, **LIGHT
        )
        # Some builds of PyBullet return flat tuples.
        return (
            np.asarray(colour, np.uint8).reshape(rows, columns, 4),
            np.asarray(depth, np.float32).reshape(rows, columns),
            np.asarray(bodies).reshape(rows, columns),
        )


def _shrunk(samples: Array) -> Array:
    corners = [(row, column) for row in range(SAMPLES) for column in range(SAMPLES)]
    total = sum(
        samples[row::SAMPLES, column::SAMPLES].astype(np.float32) for row, column in corners
    )
    return np.asarray(total) / len(corners)


@kernel
def _merge(frame: Array, still: Array, left: int, top: int, colour: Array, depth: Array) -> None:
    for row in range(max(top, 0), min(top + len(depth) // SAMPLES, frame.shape[0])):
        for column in range(max(left, 0), min(left + depth.shape[1] // SAMPLES, frame.shape[1])):
            red = green = blue = covered = 0
            for y in range(row * SAMPLES, (row + 1) * SAMPLES):
                for x in range(column * SAMPLES, (column + 1) * SAMPLES):
                    v, u = y - top * SAMPLES, x - left * SAMPLES
                    if depth[v, u] <= still[y, x]:
                        red, green = red + colour[v, u, 0], green + colour[v, u, 1]
                        blue, covered = blue + colour[v, u, 2], covered + 1
            if covered:
                for part, total in enumerate((red, green, blue)):
                    behind = frame[row, column, part] * (SAMPLES**2 - covered)
                    frame[row, column, part] = (total + behind) // SAMPLES**2


@kernel
def _discs(
    frame: Array,
    floor: Array,
    centres: Array,
    squash: Array,
    colours: Array,
    radius: float,
    blur: float,
) -> None:
    for disc in range(len(centres)):
        x, y, wide = centres[disc, 0], centres[disc, 1], centres[disc, 2] * radius
        tall, edge = wide * squash[disc], max(blur * wide, 1.0)
        for row in range(max(int(y - tall - 1), 0), min(int(y + tall + 2), frame.shape[0])):
            for column in range(max(int(x - wide - 1), 0), min(int(x + wide + 2), frame.shape[1])):
                out = np.sqrt((column + 0.5 - x) ** 2 + ((row + 0.5 - y) / squash[disc]) ** 2)
                cover = clip((wide + 0.5 - out) / edge, 0.0, 1.0)
                alpha = cover * colours[disc, 3] * floor[row, column]
                for part in range(3):
                    old = frame[row, column, part]
                    frame[row, column, part] = old + (colours[disc, part] - old) * alpha + 0.5
