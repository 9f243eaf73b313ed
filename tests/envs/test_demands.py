"""The rules that the worlds of the demands are made from, against what their keys say."""

import numpy as np
import pytest
from scipy.stats import norm

from bgswitch.common.errors import InputError
from bgswitch.envs.foraging.layout import THREAT
from bgswitch.envs.foraging.task import DT, ForagingTask
from bgswitch.envs.foraging.world import ForagingWorld

FOOD = 2  # where its size stands in an observation
CALM = {
    "body": "kinematic",
    "arena": {"food": [[0.3, 0]], "obstacles": []},
    "predator": {"enabled": False},
    "whims": {"enabled": False},
}


def stand(seconds, lanes=200, mouth=0.0, **keys):
    """The observations of robots that stand at the food, and their world."""
    world = ForagingWorld(ForagingTask.parse(CALM | keys), range(lanes))
    action, seen = np.tile([0, 0, mouth, 0], (lanes, 1)), []
    for _ in range(round(seconds / DT)):
        world.step(action)
        seen.append(world.observation.copy())
    return np.array(seen), world


def food(**keys):
    return [{"name": "food", **keys}]


def test_troughs_drop_out_of_sight_each_on_its_own_and_still_feed():
    keys = {"dropouts": {"interval": 0.6, "length": 0.2}}
    seen, _ = stand(20, **keys)
    unseen = seen[..., [FOOD, FOOD + 3]] == 0
    assert unseen.mean() == pytest.approx(0.25, abs=0.015)
    assert unseen.all(axis=-1).mean() == pytest.approx(0.25**2, abs=0.01)
    assert (stand(2, 4, 1, **keys)[0][..., 0] == stand(2, 4, 1)[0][..., 0]).all()


def test_noise_on_a_threat_is_new_at_every_step_and_makes_up_threats():
    sizes = stand(4, threat_noise=0.4)[0][..., THREAT]
    assert (sizes == 0).mean() == pytest.approx(0.5, abs=0.01)
    assert (sizes > 0.6).mean() == pytest.approx(norm.sf(1.5), abs=0.005)
    assert abs(np.corrcoef(sizes[1:].ravel(), sizes[:-1].ravel())[0, 1]) < 0.02


@pytest.mark.parametrize("more", [{}, {"capacity": 50, "regrowth": 0.5}])
def test_a_windfall_is_seen_and_feeds_only_while_it_is_there(more):
    resources = food(away=3, stay=1, intake=0.02, size=0.5, **more)
    seen, _ = stand(60, 50, 1, resources=resources)
    there, falls = seen[1:, :, FOOD] > 0, np.diff(seen[..., 0], axis=0) < 0
    assert there.mean() == pytest.approx(0.25, abs=0.02)
    assert (there == falls).all()
    assert seen[..., FOOD].max() == pytest.approx(0.5, abs=1e-3)


def test_danger_is_a_constant_hazard_while_feeding_and_none_otherwise():
    resources = food(danger=0.5, intake=0.01)
    assert stand(2, 2000, 1, resources=resources)[1].terminated.mean() == pytest.approx(
        1 - np.exp(-1), abs=0.03
    )
    assert not stand(2, 100, 0, resources=resources)[1].terminated.any()


@pytest.mark.parametrize("keys", [{"away": 5}, {"stay": 5}, {"regrowth": 0.1}])
def test_a_key_that_would_do_nothing_is_refused(keys):
    with pytest.raises(InputError, match=next(iter(keys))):
        stand(0, 1, resources=food(**keys))
