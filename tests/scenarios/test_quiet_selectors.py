"""Neither learning nor a large gain leaves a robot standing without a word."""

import gymnasium
import pytest

from bgswitch.agent import Behaviour
from bgswitch.agent.front_ends import make_front_end
from bgswitch.agent.trial_batch import run_trials
from bgswitch.common.errors import InputError
from bgswitch.envs.trials import TASKS
from bgswitch.scenarios import load_scenario, open_run, run, run_in
from bgswitch.scenarios.cohort import simulate_cohort
from bgswitch.selection import make_selector

SWINGS = [
    Behaviour("left", lambda seen: 0.6 * (seen[1] < 0), lambda seen: 0),
    Behaviour("right", lambda seen: 0.6 * (seen[1] >= 0), lambda seen: 2),
]


def drive(selector):
    return run_in(gymnasium.make("MountainCar-v0"), SWINGS, selector, dt=0.05, idle=1, seed=0)


@pytest.mark.parametrize("name", ["basal-ganglia", "hysteresis"])
def test_a_cost_on_every_step_does_not_stop_the_car(name):
    metrics = drive(make_selector(name, learning_rate=0.5)).metrics
    assert metrics["terminated"] and metrics["idle_share"] < 0.05


@pytest.mark.parametrize("name", ["simon", "bandit", "probabilistic-selection"])
def test_a_quick_learner_goes_on_answering_with_no_forgetting(name):
    scenario = load_scenario(name, {"selector.learning_rate": 1, "trials": 60, "differences": {}})
    trials = simulate_cohort(scenario, 8, 0)[0]
    assert scenario.selector.forgetting == 0 and (~trials["correct"]).sum() > 16
    assert trials["rt"].notna().all()


def test_points_teach_what_ones_and_zeros_do():
    scenario = load_scenario("bandit", {"trials": 40})
    front_end, selector, _ = scenario.model
    ones = scenario.schedule(0)
    points = ones.assign(**{key: 100 * ones[key] - 500 for key in ("left_pays", "right_pays")})
    first, second = (run_trials(front_end, selector, x, scenario, seed=0) for x in (ones, points))
    assert first[["response", "rt"]].equals(second[["response", "rt"]])


def test_a_gain_that_saturates_is_refused_and_its_stored_run_still_opens(tmp_path):
    settings = {"selector.gain": 2, "duration": 2, "body": "kinematic"}
    with pytest.raises(InputError, match="above the working range"):
        run(load_scenario("buridan", settings))
    with pytest.raises(InputError, match="above the working range"):
        drive(make_selector("basal-ganglia", gain=2))
    run(load_scenario("buridan", settings | {"selector.allow_saturation": True})).save(tmp_path)
    stored = tmp_path / "scenario.toml"
    stored.write_text(stored.read_text().replace("allow_saturation = true", ""))
    assert open_run(tmp_path).scenario.selector == make_selector("basal-ganglia", gain=2)


def test_the_robot_and_a_cohort_refuse_a_front_end_that_saturates():
    scenario = load_scenario("stroop", {"selector.gain": 2, "trials": 2})
    for call in run, lambda given: simulate_cohort(given, 2):
        with pytest.raises(InputError, match="'model-1' gives a salience"):
            call(scenario)


def test_a_front_ends_level_counts_but_not_its_noise_or_its_pulse():
    task, circuit = TASKS["simon"](trials=4, practice=0), make_selector("basal-ganglia")
    loud = make_front_end("dmc", drift=0.9, noise=5, amplitude=80)
    assert run_trials(loud, circuit, task.schedule(0), seed=0)["rt"].notna().any()
    with pytest.raises(InputError, match=r"'dmc' gives a salience of 1\.2,"):
        run_trials(loud.but(drift=1.2, amplitude=0), circuit, task.schedule(0))
