"""Where things stand in the arrays that the rules, the bodies and the agent share."""

import numpy as np

# An observation. Each of the three targets is (size, bearing, distance), with size 0 if unseen.
HUNGER, THIRST, FOOD, WATER, THREAT, RANGES = 0, 1, 2, 5, 8, 11
SIZE, BEARING, DISTANCE = range(3)
RAYS = 16  # anticlockwise from straight ahead
RAY_LENGTH = 2.0
RAY_ANGLES = np.arange(RAYS) * 2 * np.pi / RAYS
RAY_COS, RAY_SIN = np.cos(RAY_ANGLES), np.sin(RAY_ANGLES)
OBSERVATION_SIZE = RANGES + RAYS

# An action, each part from -1 to 1. A mouth is shut at 0 and below.
LEFT, RIGHT, EAT, DRINK = range(4)

ALIVE, STARVED, PARCHED, CAUGHT = range(4)
FATES = ("alive", "hunger", "thirst", "predator")

# One robot's world, as the trace records it.
STATE = np.dtype(
    [
        (name, np.float32)
        for name in (
            "active",  # 1 if the episode was still on in this step
            "fate",
            "x",
            "y",
            "heading",
            "speed",
            "hunger",
            "thirst",
            "eaten",  # in this step
            "drunk",
            "predator",  # 1 while it hunts
            "predator_seen",
            "predator_x",
            "predator_y",
            "whim",  # 1 while the robot glimpses one
            "whim_bearing",
        )
    ]
)

# What only the rules need. Times are counted in steps, and needs are summed in full precision.
HIDDEN = np.dtype(
    [
        ("step", np.int64),
        ("predator_due", np.int64),
        ("predator_until", np.int64),
        ("waiting_for_meal", np.int64),
        ("whim_due", np.int64),
        ("hunger", np.float64),
        ("thirst", np.float64),
        ("reward", np.float64),
    ]
)
PREDATOR_STREAM, WHIM_STREAM, SENSOR_STREAM = range(3)
