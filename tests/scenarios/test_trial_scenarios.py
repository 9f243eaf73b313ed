import pickle

import numpy as np
import pandas as pd
import pytest

from bgswitch.agent.front_ends import make_front_end
from bgswitch.analysis.figures import rendered
from bgswitch.common.errors import InputError
from bgswitch.envs.trials import TASKS
from bgswitch.scenarios import load_scenario, open_run, run
from bgswitch.scenarios.files import build_scenario, scenario_names, table_of
from bgswitch.scenarios.loop import Loop
from bgswitch.selection import Switch

TRIAL_SCENARIOS = [name for name in scenario_names() if table_of(name).get("task") in TASKS]


def trials_of(name, selector=None, seed=0, **settings):
    return run(load_scenario(name, settings, selector, seed)).tables["trials"]


@pytest.mark.parametrize("front_end", ["model-1", "model-2"])
def test_the_robot_gives_peoples_pattern(front_end):
    metrics = run(
        load_scenario("stroop-thesis", {"trials": 12, "agent.front_end": front_end})
    ).metrics
    assert metrics["r_with_people"] >= 0.98
    assert metrics["interference_s"] > metrics["facilitation_s"] > 0
    assert metrics["error_rate"] == metrics["omission_rate"] == metrics["premature_rate"] == 0


@pytest.mark.parametrize(("selector", "cleared"), [("basal-ganglia", False), ("lca", True)])
def test_only_one_shot_selectors_are_ever_reset(selector, cleared, monkeypatch):
    calls, clear = [], Switch.clear
    monkeypatch.setattr(Switch, "clear", lambda *given: calls.append(clear(*given)))
    assert trials_of("stroop-thesis", selector, trials=3)["rt"].gt(0).all()
    assert bool(calls) == cleared


@pytest.mark.parametrize(
    ("name", "settings"),
    [("stroop-thesis", {"colours": 4, "soas": [-0.2, 0.0, 0.1]}), ("stop-signal", {})],
)
def test_the_camera_leads_to_the_same_trials_as_the_features(name, settings, physics):
    seen = trials_of(name, trials=12, **settings, **{"agent.perception": "camera"})
    pd.testing.assert_frame_equal(seen, trials_of(name, trials=12, **settings))


def test_the_robot_shows_the_flanker_effect():
    result = run(load_scenario("flanker", {"trials": 80, "practice": 4, "body": "kinematic"}), 0)
    assert result.metrics["congruency_effect_s"] > 0.01
    assert result.metrics["error_rate"] < 0.1
    assert [len(table) for table in result.tables.values()] == [80, 4]


def test_a_robot_in_a_batch_does_what_it_does_alone():
    scenario = load_scenario("stroop-thesis", {"trials": 6, "agent.noise": 1.0}, "diffusion")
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


@pytest.mark.parametrize("name", TRIAL_SCENARIOS)
def test_a_run_with_no_answer_still_has_its_rows_and_its_figure(name):
    result = run(load_scenario(name, {"trials": 3, "practice": 0, "selector.gain": 0.0}))
    assert result.tables["trials"]["rt"].isna().tolist() == [True] * 3
    rendered(result.figure(), "png", dpi=30)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("agent.front_end=cm-network", "does flanker, not 'colour'"),
        ("agent.front_end=model1", "Did you mean 'model-1'"),
        ("agent.nosie=1", "Did you mean 'agent.noise'"),
        ("agent.perceptoin=camera", "Did you mean 'agent.perception'"),
        ("agent.noise=-1", "agent.noise should be greater"),
        ("agent.perception=eyes", "'features' or 'camera'"),
        ("differences.agent.nosie=1", "Did you mean 'agent.noise'"),
        ("selector=priority", "needs channels named"),
        ("agent=3", "agent should be a table"),
    ],
)
def test_a_bad_setting_says_what_to_mend(setting, message):
    with pytest.raises(InputError, match=message):
        load_scenario("stroop-thesis", [setting])


def test_a_robot_refuses_a_million_trials():
    with pytest.raises(InputError, match="100,000 at most"):
        trials_of("stroop", trials=1_000_000)


@pytest.mark.parametrize(
    ("selector", "settings"),
    [("hysteresis", {}), ("basal-ganglia", {"fixation": 0.02, "gap": 0.0, "feedback": 0.02})],
)
def test_a_response_that_is_still_held_is_neither_missed_nor_made_twice(selector, settings):
    metrics = run(load_scenario("stroop-thesis", settings, selector, 0)).metrics
    assert metrics["held_rate"] > 0.2
    assert metrics["error_rate"] == metrics["omission_rate"] == metrics["premature_rate"] == 0
    assert metrics["interference_s"] >= 0


def test_another_front_end_does_not_inherit_the_files_parameters():
    scenario = load_scenario("flanker", ["agent.front_end=cm-network"])
    assert scenario.agent.make_front_end() == make_front_end("cm-network")


@pytest.mark.parametrize("name", ["stroop", "dots"])
def test_a_scenario_survives_pickling(name):
    scenario = load_scenario(name, {"trials": 7})
    again = pickle.loads(pickle.dumps(scenario))
    assert again == scenario and "seed" not in again.model_fields_set


def test_a_file_of_format_1_runs_as_it_did():
    """The order and the times are those that the release of format 1 gave."""
    table = {"format": 1, "task": "stroop", "seed": 1, "trials": 8, "body": "kinematic"}
    trials = run(build_scenario(table)).tables["trials"]
    assert list(trials["task"]) == ["colour"] * 4 + ["word"] * 4
    assert list(1000 * trials["rt"]) == pytest.approx([219, 272, 364, 272, 176, 174, 174, 173])
    assert build_scenario({"format": 1, "task": "flanker"}).agent.front_end == "cm-network"
    assert build_scenario({"task": "flanker"}).agent.front_end == "dmc"
