"""Where things stand in the arrays that the rules, the bodies and the agent share."""

import numpy as np

from bgswitch.common.records import record

# An observation. A thing in sight is (size, bearing, distance), with size 0 if it is unseen.
# `Inventory` places the needs and the resources.
THREAT, RANGES = 8, 11
SIZE, BEARING, DISTANCE = range(3)
RAYS = 16  # anticlockwise from straight ahead
RAY_LENGTH = 2.0
RAY_ANGLES = np.arange(RAYS) * 2 * np.pi / RAYS
RAY_COS, RAY_SIN = np.cos(RAY_ANGLES), np.sin(RAY_ANGLES)

# An action, each part from -1 to 1: the wheels, and a mouth for each resource, shut at 0 and below.
LEFT, RIGHT, MOUTHS = range(3)

ALIVE, CAUGHT = 0, 3  # the other fates are needs


# One robot's world, as the trace records it.
STATE = record(
    single=(
        "active",  # 1 if the episode was still on in this step
        "fate",
        "x",
        "y",
        "heading",
        "speed",
        "predator",  # 1 while it hunts
        "predator_seen",
        "predator_x",
        "predator_y",
        "whim",  # 1 while the robot glimpses one
        "whim_bearing",
    ),
)

# What only the rules need. Times are counted in steps.
HIDDEN = record(
    whole=("step", "predator_due", "predator_until", "waiting_for_meal", "whim_due", "whim_steps"),
    double=("whim_size", "drive", "reward", "luck"),
)
TIMER = record(whole=("comes", "dropout_begins", "dropout_ends"))  # for each supply
NEED = record(whole=("sensed_at", "fate", "fatal"), double=("start", "rate"))
SUPPLY = record(
    whole=("need", "sensed_at", "first_trough", "end_trough"),
    double=("intake", "later_intake", "capacity", "regrowth", "looks", "danger", "away", "stay"),
)
STREAMS = PREDATOR_STREAM, WHIM_STREAM, SENSOR_STREAM, TROUGH_STREAM = range(4)
