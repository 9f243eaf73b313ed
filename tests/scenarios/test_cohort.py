import json

import pandas as pd
import pytest

from bgswitch.common.errors import InputError
from bgswitch.scenarios import load_scenario, run
from bgswitch.scenarios.cohort import simulate_cohort

SHORT = {"trials": 20, "practice": 2, "body": "kinematic"}


def test_each_person_is_the_robot_with_their_seed_and_parameters():
    trials, people = simulate_cohort(load_scenario("flanker", SHORT), 3, 7)
    person = people.to_dict("records")[2]
    robot = run(load_scenario("flanker", SHORT | person)).tables["trials"]
    own = trials[trials["participant"] == 3].reset_index(drop=True)
    pd.testing.assert_frame_equal(own, robot.drop(columns="onset"))
    assert people["delays.moving"].nunique() == 3


def test_a_larger_cohort_begins_with_the_smaller_and_no_seed_means_a_fresh_one():
    scenario = load_scenario("simon", SHORT)
    small, other = (simulate_cohort(scenario, 2)[0] for _ in range(2))
    assert not small["rt"].equals(other["rt"])
    pd.testing.assert_frame_equal(small, simulate_cohort(scenario, 3, small.attrs["seed"])[0][:40])


def test_the_command_writes_trials_that_analyze_reads(cli, tmp_path):
    out = tmp_path / "cohort"
    assert cli("simulate", "simon", "--participants", 4, "--set", "trials=30", "--out", out)[0] == 0
    assert json.loads((out / "cohort.json").read_text())["simulated"] is True
    status, output, _ = cli("analyze", out / "trials.csv", "--json", "--out", tmp_path / "a")
    assert status == 0
    assert sum(json.loads(output)[kind]["n"] for kind in ("congruent", "incongruent")) == 120
    assert (
        cli("simulate", out / "scenario.toml", "--participants", 4, "--out", tmp_path / "again")[0]
        == 0
    )
    assert (tmp_path / "again" / "trials.csv").read_bytes() == (out / "trials.csv").read_bytes()


def test_the_commands_seed_is_0(cli, tmp_path):
    assert cli("simulate", "simon", "--participants", 1, "--out", tmp_path)[0] == 0
    assert json.loads((tmp_path / "cohort.json").read_text())["seed"] == 0


def test_changes_are_refused_from_python_too():
    scenario = load_scenario("simon", {"changes": [{"at": 1.0, "selector": {"dopamine": 0.0}}]})
    with pytest.raises(InputError, match="no `changes`"):
        simulate_cohort(scenario, 2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["foraging"], "reaction-time task"),
        (["simon", "--participants", 0], "participants must be"),
        (["simon", "--participants", 100_000], "20,000,000"),
        (["simon", "--set", "agent.perception=camera"], "no camera"),
        (["simon", "--set", "participant=2"], "numbered from 1"),
        (["simon", "--set", "differences.selector.leak=0.1"], "no number of basal-ganglia"),
        (["simon", "--set", "differences.delays.miss=0.1"], "which is 0"),
        (["simon", "--set", "people.delays={sd=[0.1], tail=[0.1, 0.2]}"], "for each person"),
        (["simon", "--set", "people.delays.sd=[0.1, -1]"], "people.delays.sd should be greater"),
        (["simon", "--set", "people.agent.drif=[0.1]"], "Did you mean 'people.agent.drift'"),
    ],
)
def test_a_bad_request_is_one_message_and_no_folder(cli, tmp_path, arguments, message):
    status, _, errors = cli("simulate", *arguments, "--out", tmp_path / "c")
    assert status == 2 and message in errors
    assert not (tmp_path / "c").exists()
