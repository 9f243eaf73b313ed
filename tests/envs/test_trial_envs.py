import pickle
from copy import deepcopy

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

import bgswitch.envs  # noqa: F401
from bgswitch.common.errors import InputError
from bgswitch.envs.trials import desk
from bgswitch.envs.trials.stimulus import ABSENT

STROKE = 0.06
NAMES = [name for name, spec in gymnasium.registry.items() if "trials.env" in str(spec.entry_point)]


def stroop(**settings):
    env = gymnasium.make("bgswitch/Stroop-v0", **settings).unwrapped
    env.reset(seed=0)
    return env


def one_trial(env, response=None, at=0.0):
    """Command `response` from `at` seconds on. Returns the trial, its reward and what was seen."""
    dt, seen = env.world.dt, []
    for step in range(10_000):
        action = np.zeros(env.action_space.shape)
        if response is not None:
            action[response] = np.clip(round(step + 1 - at / dt, 6), 0, 1)
        observation, reward, _, _, info = env.step(action)
        if info:
            return info["trial"], reward, seen
        seen.append(tuple(observation["stimulus"]))
    pytest.fail("the trial never ended")


@pytest.mark.parametrize("name", NAMES)
def test_gymnasiums_checker_has_nothing_to_say(name):
    with gymnasium.make(name) as env:
        check_env(env.unwrapped, skip_render_check=True)


def test_nor_has_it_of_the_camera(physics):
    with gymnasium.make("bgswitch/Flanker-v0", perception="camera") as env:
        check_env(env.unwrapped, skip_render_check=True)


@pytest.mark.parametrize("name", NAMES)
def test_a_vector_of_environments_stacks_every_kind_of_trial(name):
    quick = {"trials": 12, "practice": 0, "fixation": 0.02, "feedback": 0.02, "deadline": 0.3}
    envs, rng = gymnasium.make_vec(name, 4, gap=0.0, pace=0.0, **quick), np.random.default_rng(0)
    envs.reset(seed=0)
    infos = [
        envs.step(1.0 * (rng.random(envs.action_space.shape) < 0.04 / envs.action_space.shape[1]))[
            4
        ]
        for _ in range(150)
    ]
    responses = [one for info in infos if info for one in info["trial"]["response"][info["_trial"]]]
    assert "" in responses and len(set(responses)) > min(2, envs.action_space.shape[1])


@pytest.mark.parametrize("copied", [deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@pytest.mark.parametrize("name", ["Stroop", "StopSignal"])
def test_a_copy_goes_on_alone_and_alike(name, copied):
    env = gymnasium.make(f"bgswitch/{name}-v0", delays={"seeing": 0.05}, render_mode="rgb_array")
    env.reset(seed=0)
    env.render()
    actions = 1.0 * (np.random.default_rng(0).random((900, 2)) < 0.01)
    for action in actions[:100]:
        env.step(action)
    twin = copied(env)
    first, second = ([repr(each.step(action)) for action in actions[100:]] for each in (twin, env))
    assert first == second and sum("'trial'" in step for step in first) > 2
    assert data_equivalence(twin.render(), env.render())


def test_the_staircase_rises_after_a_stop_and_falls_after_a_failure():
    env = gymnasium.make("bgswitch/StopSignal-v0", stop_share=1.0).unwrapped
    env.reset(seed=0)
    ends = [
        one_trial(env, response, at)[:2]
        for response, at in ((None, 0), (None, 0), (0, 1.5), (None, 0))
    ]
    assert [(trial["ssd"], reward) for trial, reward in ends] == [
        (0.2, 1),
        (0.25, 1),
        (0.3, -1),
        (0.25, 1),
    ]


@pytest.mark.parametrize(
    "how", [{}, {"modes": ["manual"]}, {"modes": ["manual"], "body": "kinematic"}]
)
@pytest.mark.parametrize("delay", [0.3, 0.301, 0.309, 0.457])
def test_a_response_is_timed_to_the_millisecond(how, delay):
    for response in range(4):
        trial, reward, _ = one_trial(stroop(colours=4, **how), response, 1 + delay)
        assert trial["decision_time"] == pytest.approx(delay)
        assert trial["rt"] == pytest.approx(delay + STROKE, abs=0.0011)
        assert trial["response"] == ("red", "green", "blue", "yellow")[response]
        assert reward == (1 if trial["response"] == trial["target"] else -1)


def test_a_button_out_of_reach_never_registers(monkeypatch, physics):
    monkeypatch.setattr(desk, "BUTTON_Y", 0.3)
    trial, _, _ = one_trial(stroop(modes=["manual"]), 0, 1.2)
    assert trial["outcome"] == "omission"


def test_early_and_missing_responses_are_trials_too():
    early, _, _ = one_trial(stroop(), 0, 0.5)
    assert (early["outcome"], early["correct"]) == ("premature", False)
    assert early["rt"] == pytest.approx(STROKE - 0.5)
    missed, reward, seen = one_trial(stroop(deadline=0.7))
    assert (missed["outcome"], reward, len(seen)) == ("omission", -1, 169)
    assert np.isnan(missed["rt"])


@pytest.mark.parametrize("soa", [-0.4, -0.033, 0.125])
@pytest.mark.parametrize(("task", "part"), [("colour", 0), ("word", 1)])
def test_any_soa_is_shown_exactly_and_times_run_from_the_relevant_part(soa, task, part):
    env = stroop(soas=[soa], tasks=[task])
    trial, _, seen = one_trial(env, 0, 1.6)
    onsets = (1 + (np.array(seen) != ABSENT).argmax(axis=0)) * env.world.dt
    assert onsets.min() == pytest.approx(1.0)
    assert onsets[1 - part] - onsets[part] == pytest.approx(soa)
    assert trial["decision_time"] == pytest.approx(1.6 - onsets[part])


def test_the_flanker_task_keeps_the_papers_timing():
    env = gymnasium.make("bgswitch/Flanker-v0", trials=2, practice=0)
    env.reset(seed=0)
    shown, over = [], False
    while not over:
        observation, _, over, _, _ = env.step(np.zeros(2))
        shown.append(observation["stimulus"][0] != ABSENT)
    assert list(np.flatnonzero(np.diff(shown)) + 2) == [100, 120, 400, 420]
    assert len(shown) == 600


def test_the_picture_shows_a_spoken_answer(physics):
    with stroop(render_mode="rgb_array") as env:
        waiting = env.render()
        one_trial(env, 0, 1.1)
        bright = [(frame.min(axis=2) > 240).sum() for frame in (waiting, env.render())]
    assert waiting.shape == (400, 640, 3)
    assert bright[1] > bright[0] + 2000  # the speech bubble


@pytest.mark.parametrize("action", [[1], [0, np.nan], [0, 0, 0]])
def test_a_bad_action_is_refused(action):
    with pytest.raises(InputError, match="2 finite numbers"):
        stroop().step(action)
