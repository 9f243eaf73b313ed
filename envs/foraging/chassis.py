"""A robot's URDF in PyBullet: its sizes, its motors and its pose."""

import math
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from bgswitch.common.errors import InputError, unknown
from bgswitch.envs.physics import Physics

if TYPE_CHECKING:
    from bgswitch.envs.foraging.robot import Robot

TEST_STEP, LONGEST_RUN_UP = 0.02, 20.0  # s
SPEEDS = 0.8, 1.2
"""The shares of `top_speed` between which a robot passes its test drive."""
LEAST_TURN = 0.15  # of the rate with no skidding, which a robot with four wheels is far below
MOST_VEER, MOST_TILT = 0.35, 0.5  # rad/s, rad


class Chassis:
    """Each motor seeks its commanded speed with limited torque; friction does the rest."""

    def __init__(
        self, physics: Physics, robot: "Robot", x: float = 0, y: float = 0, heading: float = 0
    ) -> None:
        self._physics, self._body = physics, _load(physics, robot, (x, y, robot.height), heading)
        body = self._body
        self._wheels, signs = _wheels(physics, body, robot)
        # Only the wheels grip, so casters slide. More than two must skid to turn.
        physics.changeDynamics(body, -1, lateralFriction=0, linearDamping=0, angularDamping=0)
        for link in range(physics.getNumJoints(body)):
            grip = (2 if len(signs) == 2 else 0.7) * (link in self._wheels)
            physics.changeDynamics(body, link, lateralFriction=grip)
        _set_mass(physics, body, robot.mass)
        sides = [0] * len(robot.left_wheels) + [1] * len(robot.right_wheels)
        spins = [sign * (robot.top_speed / robot.wheel_radius) for sign in signs]
        self._motors = list(zip(sides, spins, strict=True))
        self._torques = [robot.torque] * len(signs)

    def step(self, *commands: float) -> tuple[float, float, float]:
        """Drive the left and right wheels, from -1 to 1, for a step. Returns x, y and heading."""
        physics = self._physics
        spins = [max(-1.0, min(1.0, commands[side])) * top for side, top in self._motors]
        physics.setJointMotorControlArray(
            self._body,
            self._wheels,
            physics.VELOCITY_CONTROL,
            targetVelocities=spins,
            forces=self._torques,
        )
        physics.stepSimulation()
        (x, y, _), (qx, qy, qz, qw) = physics.getBasePositionAndOrientation(self._body)
        return x, y, math.atan2(2 * (qw * qz + qx * qy), 1 - 2 * (qy * qy + qz * qz))

    @property
    def tilt(self) -> float:
        """Its angle from upright."""
        turn = self._physics.getBasePositionAndOrientation(self._body)[1]
        return float(np.arccos(np.clip(_rotation(self._physics, turn)[2, 2], -1, 1)))


def measure(robot: "Robot") -> dict[str, float]:
    """The sizes and the mass that the URDF has, whatever `robot` says of them."""
    with closing(Physics()) as physics:
        body = _load(physics, robot, (0, 0, 0), 0)
        joints, _ = _wheels(physics, body, robot)
        links = range(-1, physics.getNumJoints(body))
        boxes = np.array([physics.getAABB(body, link) for link in links])
        mass = sum(physics.getDynamicsInfo(body, link)[0] for link in links)
        for name, joint in zip(robot.left_wheels + robot.right_wheels, joints, strict=True):
            if not physics.getCollisionShapeData(body, joint):
                raise InputError(f"The wheel on the joint {name!r} has no <collision> to roll on.")
    wheels, count = boxes[np.add(joints, 1)], len(robot.left_wheels)
    across = wheels[..., 1].mean(axis=1)
    if across[:count].min() <= across[count:].max():
        raise InputError("Each of `left_wheels` must be to the left (+y) of all `right_wheels`.")
    sizes = {
        "radius": np.hypot(*np.abs(boxes[..., :2]).max(axis=1).T).max(),
        "wheel_radius": np.ptp(wheels[..., 2], axis=1).mean() / 2,
        "axle": across[:count].mean() - across[count:].mean(),
        "height": -wheels[:, 0, 2].mean(),
        "mass": mass,
    }
    return {name: round(float(size), 4) for name, size in sizes.items()}


def require_it_drives(robot: "Robot") -> None:
    """Drive it forward and then round on the spot, and refuse it if it goes otherwise."""
    name = Path(robot.urdf).name
    speed, veer, tilt = _test_drive(robot, 1, 1)
    _, turn, tilt_in_turn = _test_drive(robot, -1, 1)
    ideal_turn = 2 * robot.top_speed / robot.axle
    if not (tilt <= MOST_TILT and tilt_in_turn <= MOST_TILT):
        fault = "tips over. Give it a caster, or lower robot.top_speed or robot.torque"
    elif not SPEEDS[0] <= speed / robot.top_speed <= SPEEDS[1]:
        fault = (
            f"goes forward at {speed:.2f} m/s, not {robot.top_speed:g}. Check that its wheels "
            "reach the floor, its links' inertias, robot.wheel_radius and robot.torque"
        )
    elif abs(veer) > MOST_VEER:
        fault = (
            f"veers by {math.degrees(veer):.0f}° a second when told to go straight. Check that "
            "its wheels are of one size, and all reach the floor"
        )
    elif turn < LEAST_TURN * ideal_turn:
        fault = (
            f"turns at {math.degrees(turn):.0f}° a second, where its axle gives "
            f"{math.degrees(ideal_turn):.0f}°. Check its links' inertias, and robot.torque"
        )
    else:
        return
    raise InputError(f"In a test drive, {name} {fault}.")


def _test_drive(robot: "Robot", left: float, right: float) -> tuple[float, float, float]:
    """Its forward speed, rate of turn and tilt, once it has had the time to get up to speed."""
    run_up = min(1 + 2 * robot.top_speed / min(robot.acceleration, 2), LONGEST_RUN_UP)
    steps, last_second = round((run_up + 1) / TEST_STEP), round(1 / TEST_STEP)
    with closing(Physics()) as physics:
        physics.restart(TEST_STEP)
        physics.fixture((0, 0, 0), physics.GEOM_PLANE)
        chassis = Chassis(physics, robot)
        poses = [chassis.step(left, right) for _ in range(steps)]
        tilt = chassis.tilt
    x, y, heading = np.transpose(poses[-last_second - 1 :])
    forward = np.diff(x) @ np.cos(heading[1:]) + np.diff(y) @ np.sin(heading[1:])
    return float(forward), float(np.diff(np.unwrap(heading)).sum()), tilt


def _load(physics: Physics, robot: "Robot", place: tuple[float, ...], heading: float) -> int:
    return physics.load(robot.file(), place, heading, robot.left_wheels + robot.right_wheels)


def _set_mass(physics: Physics, body: int, mass: float) -> None:
    """Every link takes its share."""
    links = range(-1, physics.getNumJoints(body))
    dynamics = [physics.getDynamicsInfo(body, link) for link in links]
    if round(total := sum(each[0] for each in dynamics), 4) == mass:
        return
    for link, (own, _, inertia, *_) in zip(links, dynamics, strict=True):
        moments = [moment * mass / total for moment in inertia]
        physics.changeDynamics(body, link, mass=own * mass / total, localInertiaDiagonal=moments)


def _wheels(physics: Physics, body: int, robot: "Robot") -> tuple[list[int], list[float]]:
    """The left and then the right joints, and the sign in which each turns to go forward."""
    infos = [physics.getJointInfo(body, joint) for joint in range(physics.getNumJoints(body))]
    turning = {info[1].decode(): info for info in infos if info[2] == physics.JOINT_REVOLUTE}
    base = _rotation(physics, physics.getBasePositionAndOrientation(body)[1])
    joints, signs = [], []
    for name in *robot.left_wheels, *robot.right_wheels:
        if name not in turning:
            raise unknown(f"turning joint, in {Path(robot.urdf).name},", name, turning)
        joint, axis = turning[name][0], turning[name][13]
        link = _rotation(physics, physics.getLinkState(body, joint)[1])
        leftward = (base.T @ link @ axis)[1]
        if abs(leftward) < 0.9:
            raise InputError(
                f"The joint {name!r} does not turn about the robot's y axis, "
                "so it cannot drive the robot along x."
            )
        joints.append(joint)
        signs.append(float(np.sign(leftward)))
    return joints, signs


def _rotation(physics: Physics, quaternion: Any) -> Any:
    return np.reshape(physics.getMatrixFromQuaternion(quaternion), (3, 3))
