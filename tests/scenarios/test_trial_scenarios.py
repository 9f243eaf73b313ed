import io

import numpy as np
import pandas as pd
import pytest

from bgswitch.agent.trial_batch import run_trials
from bgswitch.analysis.figures import save
from bgswitch.common.errors import InputError
from bgswitch.scenarios import load_scenario, open_run, run
from bgswitch.scenarios.loop import Loop
from bgswitch.selection import Switch, make_selector


def trials_of(name, selector=None, seed=None, **settings):
    return run(load_scenario(name, settings, selector, seed)).tables["trials"]


@pytest.mark.parametrize("front_end", ["model-1", "model-2"])
def test_the_robot_gives_peoples_pattern(front_end):
    metrics = run(load_scenario("stroop", {"trials": 12, "agent.front_end": front_end})).metrics
    assert metrics["r_with_people"] >= 0.98
    assert metrics["interference_s"] > metrics["facilitation_s"] > 0
    assert metrics["error_rate"] == metrics["omission_rate"] == metrics["premature_rate"] == 0


@pytest.mark.parametrize(
    ("selector", "agent"),
    [
        ("basal-ganglia", {"front_end": "model-1"}),
        ("basal-ganglia", {"front_end": "model-2", "no_go": True}),
        ("basal-ganglia", {"front_end": "model-1", "dynamic_inhibition": True}),
        (make_selector("accumulator", noise=0.0), {"front_end": "cohen"}),
        (make_selector("accumulator", noise=0.0), {"front_end": "cohen", "no_go": True}),
    ],
)
def test_the_robot_and_the_batch_path_decide_at_the_same_step(selector, agent):
    settings = {"trials": 18, "soas": [-0.3, 0.0, 0.1], "agent": agent, "modes": ["manual"]}
    scenario = load_scenario("stroop", settings, selector)
    robot = run(scenario).tables["trials"]
    front_end, schedule = scenario.agent.make_front_end(), scenario.schedule_for(0)
    batch = run_trials(front_end, scenario.selector, schedule, scenario)
    apart = (robot["decision_time"] - batch["decision_time"]).abs()
    assert apart[0] == 0
    assert apart.max(skipna=False) < 0.0011
    assert list(robot["response"]) == list(batch["response"])


@pytest.mark.parametrize(("selector", "cleared"), [("basal-ganglia", False), ("lca", True)])
def test_only_one_shot_selectors_are_ever_reset(selector, cleared, monkeypatch):
    calls, clear = [], Switch.clear
    monkeypatch.setattr(Switch, "clear", lambda *given: calls.append(clear(*given)))
    assert trials_of("stroop", selector, trials=3)["rt"].gt(0).all()
    assert bool(calls) == cleared


def test_the_camera_leads_to_the_same_trials_as_the_features():
    settings = {"trials": 18, "colours": 4, "soas": [-0.2, 0.0, 0.1]}
    seen = trials_of("stroop", **settings, **{"agent.perception": "camera"})
    pd.testing.assert_frame_equal(seen, trials_of("stroop", **settings))


def test_the_robot_shows_the_flanker_effect():
    result = run(load_scenario("flanker", {"trials": 120, "practice": 4, "body": "kinematic"}))
    assert result.metrics["congruency_effect_s"] > 0.01
    assert result.metrics["error_rate"] < 0.1
    assert [len(table) for table in result.tables.values()] == [120, 4]


def test_a_robot_in_a_batch_does_what_it_does_alone():
    scenario = load_scenario("stroop", {"trials": 6, "agent.noise": 1.0}, "diffusion")
    loop = Loop(scenario, [4, 5])
    for _ in loop.blocks():
        pass
    np.testing.assert_equal(loop.meter.metrics()[1], run(scenario, seed=5).metrics)


def test_a_saved_scenario_repeats_its_run(tmp_path):
    settings = {"trials": 4, "agent.noise": 0.5, "agent.lesions": ["letters to sounds"]}
    first = run(load_scenario("stroop-manual", settings, seed=7))
    first.save(tmp_path / "run")
    again = run(open_run(tmp_path / "run").scenario)
    pd.testing.assert_frame_equal(first.tables["trials"], again.tables["trials"])


@pytest.mark.parametrize("name", ["stroop", "stroop-soa", "stroop-manual", "flanker"])
def test_a_run_with_no_answer_still_has_its_rows_and_its_figure(name):
    result = run(load_scenario(name, {"trials": 3, "practice": 0, "selector.gain": 0.0}))
    assert result.metrics["omission_rate"] == 1 and len(result.tables["trials"]) == 3
    save(result.figure(), io.BytesIO(), dpi=30)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("agent.front_end=cm-network", "does flanker, not 'colour'"),
        ("agent.front_end=model1", "Did you mean 'model-1'"),
        ("agent.nosie=1", "Did you mean 'agent.noise'"),
        ("agent.perceptoin=camera", "Did you mean 'agent.perception'"),
        ("agent.noise=-1", "agent.noise should be greater"),
        ("agent.perception=eyes", "'features' or 'camera'"),
        ("agent=3", "agent should be a table"),
        ("trials=1000000", "100,000 at most"),
    ],
)
def test_a_bad_setting_says_what_to_mend(setting, message):
    with pytest.raises(InputError, match=message):
        load_scenario("stroop", [setting])


def test_control_carries_over_alike_on_the_robot_and_in_the_batch_path():
    scenario = load_scenario("flanker", {"trials": 12, "practice": 0, "agent.noise": 0.0})
    robot = run(scenario).tables["trials"]["decision_time"]
    front_end, schedule = scenario.agent.make_front_end(), scenario.schedule_for(0)
    batch = run_trials(front_end, scenario.selector, schedule, scenario)["decision_time"]
    assert robot[0] == batch[0] and robot.nunique() > 2
    np.testing.assert_allclose(robot, batch, atol=0.005)
