"""How a command becomes a response. A keystroke or a word, once begun, runs to its end.

Times are whole milliseconds.
"""

from typing import NamedTuple

from bgswitch.envs.physics import Physics
from bgswitch.envs.trials import desk

PHYSICS_STEP = 0.001
DELAY = 60  # to the voice's onset: as long as a keystroke, so that the modes can be compared
SWING = 0.43  # rad, from rest to the button
TORQUE, SPEED = 1.0, 9.0  # N m, rad/s
NORMAL_FORCE = 9  # its place in PyBullet's contact point
RESTING, STRIKING, PRESSING, LIFTING = range(4)


class Response(NamedTuple):
    at: int
    choice: int
    commanded_at: int


class Delayed:
    """The voice, or arms without physics: a response registers a fixed time after its command."""

    def __init__(self, responses: int) -> None:
        self.angles = [0.0] * responses
        self._begun: dict[int, int] = {}

    def advance(
        self, now: int, until: int, starts: dict[int, int], held: list[bool]
    ) -> list[Response]:
        """`starts` has the time of each new command. Returns the responses that register."""
        self._begun = starts | self._begun
        done = [Response(at + DELAY, n, at) for n, at in self._begun.items() if at + DELAY <= until]
        travel = SWING * (until - now) / DELAY
        for n, angle in enumerate(self.angles):
            down = held[n] or n in self._begun
            self.angles[n] = min(angle + travel, SWING) if down else max(angle - travel, 0.0)
        for response in done:
            del self._begun[response.choice]
        return done


class Arms:
    """A motorised arm over each button. A response registers at the first step with contact."""

    def __init__(self, responses: int, physics: Physics) -> None:
        self._physics = physics
        physics.restart(PHYSICS_STEP)
        button = {"radius": desk.BUTTON_RADIUS, "height": desk.BUTTON_TOP}
        self._arms, self._buttons = [], []
        for x in desk.places(responses):
            shoulder, middle = (x, desk.SHOULDER_Y, desk.SHOULDER_Z), desk.BUTTON_TOP / 2
            self._arms.append(physics.load("arm.urdf", shoulder, useFixedBase=True))
            self._buttons.append(
                physics.fixture((x, desk.BUTTON_Y, middle), physics.GEOM_CYLINDER, **button)
            )
        self.angles = [0.0] * responses
        self._doing, self._begun = [RESTING] * responses, [0] * responses

    def advance(
        self, now: int, until: int, starts: dict[int, int], held: list[bool]
    ) -> list[Response]:
        doing, done = self._doing, []
        for n, state in enumerate(doing):
            if state == PRESSING and not held[n]:
                self._drive(n, LIFTING, 0.0)
        # With every arm at rest or on its button, nothing can move.
        for time in range(now, until) if starts or STRIKING in doing or LIFTING in doing else ():
            for n, at in starts.items():
                if at == time and doing[n] in (RESTING, LIFTING):
                    self._begun[n] = at
                    self._drive(n, STRIKING, 2 * SWING)
            self._physics.stepSimulation()
            for n, state in enumerate(doing):
                if state != RESTING:
                    self._follow(n)
                if state == STRIKING and self._touches(n):
                    doing[n] = PRESSING
                    done.append(Response(time + 1, n, self._begun[n]))
        return done

    def _drive(self, n: int, state: int, angle: float) -> None:
        physics, self._doing[n] = self._physics, state
        physics.setJointMotorControl2(
            self._arms[n], 0, physics.POSITION_CONTROL, angle, force=TORQUE, maxVelocity=SPEED
        )

    def _follow(self, n: int) -> None:
        """Note the arm's angle. Park it if it is back up, so that every stroke starts alike."""
        physics, arm = self._physics, self._arms[n]
        self.angles[n] = physics.getJointState(arm, 0)[0]
        if self._doing[n] == LIFTING and self.angles[n] < 1e-3:
            physics.resetJointState(arm, 0, 0.0)
            self._doing[n], self.angles[n] = RESTING, 0.0

    def _touches(self, n: int) -> bool:
        # PyBullet lists points that are merely near, too. Those that touch bear a force.
        points = self._physics.getContactPoints(self._arms[n], self._buttons[n])
        return any(point[NORMAL_FORCE] > 0 for point in points)
