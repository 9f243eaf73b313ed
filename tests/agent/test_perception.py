from itertools import product

import numpy as np

from bgswitch.agent.perception import read
from bgswitch.envs.trials.eye import Eye
from bgswitch.envs.trials.screen import ARROWS, BLANK, CROSS, FEEDBACK, STROOP, Screen
from bgswitch.envs.trials.stimulus import ABSENT


def test_a_jittered_camera_reads_at_least_99_in_100_screens():
    parts = [pair for pair in product(range(-2, 4), repeat=2) if pair != (ABSENT, ABSENT)]
    screens = [
        *(Screen(STROOP, *pair) for pair in parts),
        *(Screen(ARROWS, *pair) for pair in product((0, 1), repeat=2)),
        *(Screen(sign) for sign in (BLANK, CROSS, *range(FEEDBACK, FEEDBACK + 4))),
    ]
    eye, rng, right, pictures = Eye(), np.random.default_rng(0), [], set()
    for screen in screens * 8:
        eye.move(rng.uniform(-1, 1, 6))
        picture = eye.look(screen)
        right.append(read(picture) == screen[1:])
        pictures.add(picture.tobytes())
    eye.close()
    assert len(pictures) == len(right)
    assert np.mean(right) >= 0.99
