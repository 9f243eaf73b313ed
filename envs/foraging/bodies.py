"""Two bodies that turn wheel commands into poses: real physics, and a quick stand-in."""

import math

import numpy as np

from bgswitch.common.errors import require_range
from bgswitch.common.jit import Array, clip, kernel
from bgswitch.envs.foraging.layout import ALIVE, LEFT, RIGHT
from bgswitch.envs.foraging.senses import wrapped
from bgswitch.envs.foraging.task import DT, ROBOT_RADIUS, Arena
from bgswitch.envs.physics import Physics

# These match assets/forager.urdf.
WHEEL_RADIUS, AXLE, MASS = 0.07, 0.3, 2.0
WHEELS = (0, 1)

TOP_SPEED = 0.8  # m/s
MOTOR_TORQUE = 0.22  # N·m
ACCELERATION = MOTOR_TORQUE / WHEEL_RADIUS / (MASS / 2)
WALL_HEIGHT, WALL_THICKNESS, PILLAR_HEIGHT = 0.25, 0.5, 0.55
MAX_PYBULLET_BATCH = 256


class PyBulletBodies:
    """Each motor seeks its commanded speed with limited torque; friction does the rest."""

    def __init__(self, arena: Arena, state: Array) -> None:
        require_range("The number of PyBullet robots in a batch", len(state), 1, MAX_PYBULLET_BATCH)
        self._arena, self._state = arena, state
        self._fates, self._poses = state["fate"], _poses(state)
        self.clients = [Physics() for _ in state]
        self._robots = [0] * len(state)

    def reset(self, lanes: Array) -> None:
        for lane in lanes:
            physics, start = self.clients[lane], self._state[lane]
            physics.restart(DT)
            _build(physics, self._arena)
            robot = physics.load(
                "forager.urdf", (start["x"], start["y"], WHEEL_RADIUS), start["heading"]
            )
            physics.changeDynamics(robot, -1, lateralFriction=0, linearDamping=0, angularDamping=0)
            for wheel in WHEELS:
                physics.changeDynamics(robot, wheel, lateralFriction=2)
            self._robots[lane] = robot

    def move(self, action: Array) -> None:
        for lane, (left, right, _, _) in enumerate(action.tolist()):
            if self._fates[lane] != ALIVE:
                continue
            physics, robot, pose = self.clients[lane], self._robots[lane], self._poses[lane]
            physics.setJointMotorControlArray(
                robot,
                WHEELS,
                physics.VELOCITY_CONTROL,
                targetVelocities=(_spin(left), _spin(right)),
                forces=(MOTOR_TORQUE, MOTOR_TORQUE),
            )
            physics.stepSimulation()
            (x, y, _), (qx, qy, qz, qw) = physics.getBasePositionAndOrientation(robot)
            heading = math.atan2(2 * (qw * qz + qx * qy), 1 - 2 * (qy * qy + qz * qz))
            pose[:] = x, y, heading, math.hypot(x - pose.item(0), y - pose.item(1)) / DT

    def close(self) -> None:
        for physics in self.clients:
            physics.close()


class KinematicBodies:
    """Wheels that never slip, with the motors' acceleration. The robot slides along solids."""

    def __init__(self, arena: Arena, state: Array) -> None:
        self._wheels = np.zeros((len(state), 2))
        self._fixed = (state, self._wheels, pillars(arena), arena.width / 2, arena.depth / 2)

    def reset(self, lanes: Array) -> None:
        self._wheels[lanes] = 0

    def move(self, action: Array) -> None:
        _roll(*self._fixed, action)

    def close(self) -> None:
        pass


def pillars(arena: Arena) -> Array:
    rows = [(*pillar.at, pillar.radius) for pillar in arena.obstacles]
    return np.array(rows, np.float32).reshape(-1, 3)


def walls(arena: Arena, thickness: float) -> list[tuple[tuple[float, ...], tuple[float, ...]]]:
    """Each wall's centre and half sides."""
    x, y, half, z = arena.width / 2, arena.depth / 2, thickness / 2, WALL_HEIGHT / 2
    return [
        *(((side * (x + half), 0, z), (half, y + thickness, z)) for side in (-1, 1)),
        *(((0, side * (y + half), z), (x, half, z)) for side in (-1, 1)),
    ]


def _poses(state: Array) -> Array:
    """A (batch, 4) view of x, y, heading and speed."""
    first = (state.dtype.names or ()).index("x")
    return state.view(np.float32).reshape(len(state), -1)[:, first : first + 4]


def _spin(command: float) -> float:
    return max(-1.0, min(1.0, command)) * (TOP_SPEED / WHEEL_RADIUS)


def _build(physics: Physics, arena: Arena) -> None:
    physics.fixture((0, 0, 0), physics.GEOM_PLANE)
    for centre, half_sides in walls(arena, WALL_THICKNESS):
        physics.fixture(centre, physics.GEOM_BOX, halfExtents=half_sides)
    for pillar in arena.obstacles:
        centre = (*pillar.at, PILLAR_HEIGHT / 2)
        physics.fixture(centre, physics.GEOM_CYLINDER, radius=pillar.radius, height=PILLAR_HEIGHT)


@kernel
def _roll(
    state: Array, wheels: Array, obstacles: Array, half_x: float, half_y: float, action: Array
) -> None:
    for lane in range(len(state)):
        s = state[lane]
        if s.fate != ALIVE:
            continue
        for side in LEFT, RIGHT:
            change = clip(action[lane, side], -1.0, 1.0) * TOP_SPEED - wheels[lane, side]
            wheels[lane, side] += clip(change, -ACCELERATION * DT, ACCELERATION * DT)
        heading = s.heading + (wheels[lane, RIGHT] - wheels[lane, LEFT]) * (DT / AXLE)
        s.heading = wrapped(heading)
        stride = (wheels[lane, LEFT] + wheels[lane, RIGHT]) * (DT / 2)
        x, y = s.x + stride * np.cos(s.heading), s.y + stride * np.sin(s.heading)
        for pillar in range(len(obstacles)):
            dx, dy = x - obstacles[pillar, 0], y - obstacles[pillar, 1]
            least = obstacles[pillar, 2] + ROBOT_RADIUS
            if dx * dx + dy * dy < least * least:
                push = least / np.sqrt(dx * dx + dy * dy) - 1
                x, y = x + dx * push, y + dy * push
        x = clip(x, ROBOT_RADIUS - half_x, half_x - ROBOT_RADIUS)
        y = clip(y, ROBOT_RADIUS - half_y, half_y - ROBOT_RADIUS)
        s.speed = np.sqrt((x - s.x) ** 2 + (y - s.y) ** 2) / DT
        s.x, s.y = x, y
