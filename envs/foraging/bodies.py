"""Two bodies that turn wheel commands into poses: real physics, and a quick stand-in."""

import math

import numpy as np

from bgswitch.common.errors import InputError, require_range
from bgswitch.common.jit import Array, clip, kernel
from bgswitch.envs.foraging.chassis import Chassis, measure
from bgswitch.envs.foraging.layout import ALIVE, LEFT, RIGHT
from bgswitch.envs.foraging.robot import Robot
from bgswitch.envs.foraging.senses import wrapped
from bgswitch.envs.foraging.task import DT, Arena
from bgswitch.envs.physics import Physics

WALL_HEIGHT, WALL_THICKNESS, PILLAR_HEIGHT = 0.25, 0.5, 0.55
MAX_PYBULLET_BATCH = 256


class PyBulletBodies:
    """Each robot has a PyBullet world of its own."""

    def __init__(self, arena: Arena, robot: Robot, state: Array) -> None:
        require_range("The number of PyBullet robots in a batch", len(state), 1, MAX_PYBULLET_BATCH)
        if robot != Robot() and abs(robot.axle - (axle := measure(robot)["axle"])) > 0.001:
            raise InputError(
                f"In PyBullet robot.axle is the URDF's, {axle:g} m, and cannot be {robot.axle:g}. "
                'Move the wheels in the URDF, or set body="kinematic".'
            )
        self._arena, self._robot, self._state = arena, robot, state
        self._fates, self._poses = state["fate"], _poses(state)
        self.clients = [Physics() for _ in state]
        self._chassis: dict[int, Chassis] = {}

    def reset(self, lanes: Array) -> None:
        for lane in lanes:
            physics, start = self.clients[lane], self._state[lane]
            physics.restart(DT)
            _build(physics, self._arena, self._robot)
            pose = start["x"], start["y"], start["heading"]
            self._chassis[lane] = Chassis(physics, self._robot, *pose)

    def move(self, action: Array) -> None:
        for lane, command in enumerate(action.tolist()):
            if self._fates[lane] != ALIVE:
                continue
            pose = self._poses[lane]
            x, y, heading = self._chassis[lane].step(command[LEFT], command[RIGHT])
            pose[:] = x, y, heading, math.hypot(x - pose.item(0), y - pose.item(1)) / DT

    def close(self) -> None:
        for physics in self.clients:
            physics.close()


class KinematicBodies:
    """Wheels that never slip, with the motors' acceleration. The robot slides along solids."""

    def __init__(self, arena: Arena, robot: Robot, state: Array) -> None:
        self._wheels = np.zeros((len(state), 2))
        sizes = robot.top_speed, robot.acceleration, robot.axle, robot.radius
        numbers = np.array([*sizes, arena.width / 2, arena.depth / 2])
        self._fixed = state, self._wheels, pillars(arena), numbers

    def reset(self, lanes: Array) -> None:
        self._wheels[lanes] = 0

    def move(self, action: Array) -> None:
        _roll(*self._fixed, action)

    def close(self) -> None:
        pass


def pillars(arena: Arena) -> Array:
    rows = [(*pillar.at, pillar.radius) for pillar in arena.obstacles]
    return np.array(rows, np.float32).reshape(-1, 3)


def walls(
    arena: Arena, thickness: float, height: float = WALL_HEIGHT
) -> list[tuple[tuple[float, ...], tuple[float, ...]]]:
    """Each wall's centre and half sides."""
    x, y, half, z = arena.width / 2, arena.depth / 2, thickness / 2, height / 2
    return [
        *(((side * (x + half), 0, z), (half, y + thickness, z)) for side in (-1, 1)),
        *(((0, side * (y + half), z), (x, half, z)) for side in (-1, 1)),
    ]


def _poses(state: Array) -> Array:
    """A (batch, 4) view of x, y, heading and speed."""
    first = (state.dtype.names or ()).index("x")
    return state.view(np.float32).reshape(len(state), -1)[:, first : first + 4]


def _build(physics: Physics, arena: Arena, robot: Robot) -> None:
    taller = 4 * max(robot.extra_radius, 0)  # so that large wheels do not climb over
    physics.fixture((0, 0, 0), physics.GEOM_PLANE)
    for centre, half_sides in walls(arena, WALL_THICKNESS, WALL_HEIGHT + taller):
        physics.fixture(centre, physics.GEOM_BOX, halfExtents=half_sides)
    for pillar in arena.obstacles:
        height = PILLAR_HEIGHT + taller
        centre = (*pillar.at, height / 2)
        physics.fixture(centre, physics.GEOM_CYLINDER, radius=pillar.radius, height=height)


@kernel
def _roll(state: Array, wheels: Array, obstacles: Array, sizes: Array, action: Array) -> None:
    top_speed, acceleration, axle, radius = sizes[0], sizes[1], sizes[2], sizes[3]
    half_x, half_y = sizes[4], sizes[5]
    for lane in range(len(state)):
        s = state[lane]
        if s.fate != ALIVE:
            continue
        for side in LEFT, RIGHT:
            change = clip(action[lane, side], -1.0, 1.0) * top_speed - wheels[lane, side]
            wheels[lane, side] += clip(change, -acceleration * DT, acceleration * DT)
        heading = s.heading + (wheels[lane, RIGHT] - wheels[lane, LEFT]) * (DT / axle)
        s.heading = wrapped(heading)
        stride = (wheels[lane, LEFT] + wheels[lane, RIGHT]) * (DT / 2)
        x, y = s.x + stride * np.cos(s.heading), s.y + stride * np.sin(s.heading)
        for pillar in range(len(obstacles)):
            dx, dy = x - obstacles[pillar, 0], y - obstacles[pillar, 1]
            least = obstacles[pillar, 2] + radius
            if dx * dx + dy * dy < least * least:
                push = least / np.sqrt(dx * dx + dy * dy) - 1
                x, y = x + dx * push, y + dy * push
        x = clip(x, radius - half_x, half_x - radius)
        y = clip(y, radius - half_y, half_y - radius)
        s.speed = np.sqrt((x - s.x) ** 2 + (y - s.y) ** 2) / DT
        s.x, s.y = x, y
