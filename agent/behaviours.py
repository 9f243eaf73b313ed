"""What each behaviour asks of the motors, from the senses alone, and how gates blend that."""

import numpy as np

from bgswitch.agent.drives import DRINK, EAT, EXPLORE, FLEE
from bgswitch.common.jit import Array, clip, helper, kernel
from bgswitch.envs.foraging import layout
from bgswitch.envs.foraging.layout import BEARING, DISTANCE, RANGES, RAY_COS, RAY_SIN, RAYS, SIZE
from bgswitch.envs.foraging.task import ROBOT_RADIUS

FEEDING_DISTANCE = 0.32  # m from a trough's centre
CRUISE = 0.75  # share of top speed, for all but flight
LOOK_AHEAD, FLIGHT_LOOK_AHEAD = 0.9, 1.3  # m
AVOIDANCE, MOMENTUM, TURN_GAIN, SHARPEST_TURN = 3.0, 0.25, 0.8, 0.7
SHUT = 1e-4  # a gate below this is rounding error
_SPACING = 2 * np.pi / RAYS
_COS, _SIN = RAY_COS.astype(np.float32), RAY_SIN.astype(np.float32)


@kernel
def blend(observation: Array, gate: Array, action: Array, scratch: Array) -> None:
    """Fill `action`. A half-open gate moves the robot at half speed; two open ones are averaged."""
    for lane in range(len(observation)):
        senses, left, right, total = observation[lane], 0.0, 0.0, 0.0
        for behaviour in range(gate.shape[1]):
            opening = gate[lane, behaviour]
            if opening > SHUT:
                forward, turn = _command(behaviour, senses, scratch)
                left += opening * (forward - turn)
                right += opening * (forward + turn)
                total += opening
        share = 1 / max(total, 1.0)
        action[lane, layout.LEFT], action[lane, layout.RIGHT] = left * share, right * share
        action[lane, layout.EAT] = gate[lane, EAT] * share * (gate[lane, EAT] > SHUT)
        action[lane, layout.DRINK] = gate[lane, DRINK] * share * (gate[lane, DRINK] > SHUT)


def scratch() -> Array:
    return np.zeros((2, RAYS + 2), np.float32)


@helper
def _command(behaviour: int, senses: Array, scratch: Array) -> tuple[float, float]:
    """Forward speed and turning. With its object out of sight, a behaviour goes straight on."""
    if behaviour > EXPLORE:
        return 0.0, 0.0
    goal, pace, look_ahead = 0.0, CRUISE, LOOK_AHEAD
    trough = layout.FOOD if behaviour == EAT else layout.WATER
    if behaviour == FLEE:
        pace, look_ahead = 1.0, FLIGHT_LOOK_AHEAD
        if senses[layout.THREAT + SIZE] > 0:
            goal = senses[layout.THREAT + BEARING] + np.pi
    elif behaviour != EXPLORE and senses[trough + SIZE] > 0:
        remaining = senses[trough + DISTANCE] - FEEDING_DISTANCE
        if remaining <= 0:
            return 0.0, 0.0
        goal, pace = senses[trough + BEARING], min(CRUISE, 0.2 + 3 * remaining)
        look_ahead = min(look_ahead, remaining + 0.05)
    angle = _best_direction(senses, goal, look_ahead, scratch)
    turn = clip(TURN_GAIN * angle, -SHARPEST_TURN, SHARPEST_TURN)
    return min(pace * max(1 - (angle / 1.4) ** 2, 0.0), 1 - abs(turn)), turn


@helper
def _best_direction(senses: Array, goal: float, look_ahead: float, scratch: Array) -> float:
    """Score each ray for nearness to the goal and for room, and take the peak."""
    blocked, score = scratch[0], scratch[1]  # both padded by one ray at each end
    one, zero, shortness = np.float32(1), np.float32(0), np.float32(1 / look_ahead)
    for ray in range(RAYS):
        room = senses[RANGES + ray] - np.float32(ROBOT_RADIUS)
        blocked[ray + 1] = max(one - room * shortness, zero)
    blocked[0], blocked[RAYS + 1] = blocked[RAYS], blocked[1]
    ahead, aside = np.cos(np.float32(goal)) + np.float32(MOMENTUM), np.sin(np.float32(goal))
    for ray in range(RAYS):
        # The robot is wider than a ray, so the neighbouring rays count too.
        crowding = max(blocked[ray + 1], np.float32(0.85) * max(blocked[ray], blocked[ray + 2]))
        penalty = np.float32(AVOIDANCE) * crowding * crowding
        score[ray + 1] = ahead * _COS[ray] + aside * _SIN[ray] - penalty
    score[0], score[RAYS + 1] = score[RAYS], score[1]
    best = 1
    for ray in range(2, RAYS + 1):
        if score[ray] > score[best]:
            best = ray
    before, after = score[best] - score[best - 1], score[best] - score[best + 1]
    angle = _SPACING * (best - 1 + 0.5 * (before - after) / (before + after + 1e-9))
    return angle - 2 * np.pi if angle > np.pi else angle
