import gymnasium
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bgswitch.envs  # noqa: F401
from bgswitch.agent import behaviours
from bgswitch.agent.drives import FLEE, Drives, feel
from bgswitch.agent.wrapper import ChooseBehaviour

ENV = gymnasium.make("bgswitch/Foraging-v0", body="kinematic")


def senses(seed):
    ENV.observation_space.seed(seed)
    return ENV.observation_space.sample()[None]


def motors(observation, gate):
    action = np.zeros((1, 4))
    behaviours.blend(observation, np.array([gate], float), action, behaviours.scratch())
    return action[0]


@given(st.integers(0, 10_000))
def test_only_a_threat_is_more_salient_than_the_ceiling_of_needs(seed):
    salience = np.zeros((1, 5))
    feel(Drives().arguments(), senses(seed), salience)
    assert 0 <= salience.min() <= salience.max() <= 1
    assert np.delete(salience[0], FLEE).max() <= 0.7


@given(st.integers(0, 10_000), st.integers(0, 4), st.integers(0, 4))
def test_gates_blend_the_motor_commands(seed, first, second):
    seen, (a, b) = senses(seed), np.eye(5)[[first, second]]
    assert abs(motors(seen, a)).max() <= 1 + 1e-9
    assert motors(seen, a / 2) == pytest.approx(motors(seen, a) / 2)
    assert motors(seen, np.maximum(a, b)) == pytest.approx((motors(seen, a) + motors(seen, b)) / 2)


@pytest.mark.parametrize("seed", range(6))
def test_eating_steers_around_an_obstacle_in_the_way(seed):
    arena = {"start": [-2, 0], "food": [[2, 0]], "obstacles": [{"at": [0, 0.35], "radius": 0.3}]}
    calm = {"predator": {"enabled": False}}
    env = ChooseBehaviour(gymnasium.make("bgswitch/Foraging-v0", arena=arena, **calm))
    env.reset(seed=seed)
    observations = np.array([env.step(0)[0] for _ in range(70)])
    assert observations[-1, 0] < 0.3
    assert observations[:, 11:].min() > 0.21
