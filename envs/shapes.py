"""Things to look at: PyBullet bodies that have no collision shape."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from bgswitch.envs.physics import Physics

Point = Sequence[float]


def rgb(colour: str) -> tuple[int, int, int]:
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return red, green, blue


def _body(physics: Physics, position: Point, colour: str, shape: int, **size: object) -> int:
    rgba = [*(part / 255 for part in rgb(colour)), 1]
    visual = physics.createVisualShape(shape, rgbaColor=rgba, **size)
    return physics.createMultiBody(0, -1, visual, position)


def box(physics: Physics, centre: Point, half_sides: Point, colour: str) -> int:
    return _body(physics, centre, colour, physics.GEOM_BOX, halfExtents=half_sides)


def lathe(
    physics: Physics, base: Point, profile: Sequence[Point], colour: str, sides: int = 40
) -> int:
    """A smooth solid, turned about the vertical from (radius, height) points, bottom first.

    PyBullet's own cylinders show their facets.
    """
    angles = np.linspace(0, 2 * np.pi, sides + 1)
    ring = np.column_stack([np.cos(angles), np.sin(angles)])
    vertices, normals, indices = [], [], []
    for band, (low, high) in enumerate(pairwise(profile)):
        outward, upward = high[1] - low[1], low[0] - high[0]
        normal = np.column_stack([ring * outward, np.full(sides + 1, upward)])
        for radius, height in low, high:
            vertices += np.column_stack([ring * radius, np.full(sides + 1, height)]).tolist()
            normals += (normal / np.hypot(outward, upward)).tolist()
        for below in range(band * 2 * (sides + 1), band * 2 * (sides + 1) + sides):
            above = below + sides + 1
            indices += [below, below + 1, above + 1, below, above + 1, above]
    return _body(
        physics,
        base,
        colour,
        physics.GEOM_MESH,
        vertices=vertices,
        indices=indices,
        normals=normals,
    )
