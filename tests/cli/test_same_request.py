"""Every command and Python call makes the same scenario of the same options."""

import json
import shlex

import pandas as pd
import pytest

from bgswitch.agent.front_ends import make_front_end
from bgswitch.common.errors import InputError
from bgswitch.common.output import write_json
from bgswitch.scenarios import load_scenario, run
from bgswitch.scenarios.cohort import simulate_cohort
from bgswitch.selection import find_selector, make_selector
from bgswitch.selection.registry import selector_table
from bgswitch.studies.sweep import make_grid

SHORT = ["trials=4", "practice=0", "body=kinematic"]
FORAGING = ["duration=0.2", "body=kinematic"]
GROOM = "from bgswitch import Behaviour\ngroom = Behaviour('groom', lambda _: 1, lambda _: (0, 0))"


def entry(drift, threshold, residual):
    front_end = make_front_end("dmc", drift=drift).model_dump(exclude_none=True)
    return {
        "selector": selector_table(make_selector("diffusion", gain=10.0, threshold=threshold)),
        "front_end": {"name": "dmc", **front_end},
        **dict.fromkeys(["non_decision_sd", "lapse", "lapse_time", "miss"], 0.0),
        "non_decision": residual,
        "task": {"name": "simon", "deadline": 1.7},
    }


@pytest.fixture(autouse=True)
def _beside_a_fit(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    people = {"ann": entry(0.7, 0.5, 0.25), "bo": entry(0.4, 0.7, 0.35)}
    write_json(tmp_path / "fit.json", entry(0.55, 0.6, 0.3) | {"participants": people})


def sets(settings):
    return [word for setting in settings for word in ("--set", setting)]


@pytest.mark.parametrize(
    ("source", "settings", "selector"),
    [
        ("simon", SHORT, "fit.json:ann"),
        ("simon", [*SHORT, "agent.tau=0.05", "selector.threshold=0.4"], "fit.json"),
        ("flanker", SHORT, "fit.json"),
        ("stroop", SHORT, "basal-ganglia"),
        ("bandit", SHORT, "lca"),
        ("two-foods", FORAGING, "hysteresis"),
        ("buridan", FORAGING, "fit.json:bo"),
    ],
)
def test_every_command_and_call_makes_the_same_scenario(
    cli, tmp_path, monkeypatch, source, settings, selector
):
    from bgswitch.cli.commands import compare
    from bgswitch.viewer import live, play

    monkeypatch.setattr("bgswitch.analysis.figures.save", lambda *_, **__: None)
    monkeypatch.setattr(compare, "add_video", lambda *_: None)
    expected = load_scenario(source, settings, selector, 0)
    made = {"make_grid": make_grid(source, {}, 1, settings, [selector]).scenarios[0]}
    if not any(setting.startswith(("agent.", "selector.")) for setting in settings):
        made["run()"] = run(load_scenario(source, settings), 0, selector).scenario

    options = source, "--selector", selector, *sets(settings)
    commands = {"run": ["--no-video"], "sweep": ["--jobs", 1], "compare": ["--selector", selector]}
    if expected.task != "foraging":
        commands["simulate"] = ["--participants", 1]
        made["play"] = play.scenario_to_play(source, settings, selector, 0, "you")
    for name, own in commands.items():
        assert cli(name, *options, *own, "--out", name)[0] == 0
        made[name] = load_scenario(min((tmp_path / name).rglob("scenario.toml")))

    def window(scenario, *_):
        made["live"] = scenario
        raise InputError("no window")

    monkeypatch.setattr(live, "Live", window)
    cli("live", *options)
    assert "live" in made
    assert [name for name, scenario in made.items() if scenario != expected] == []


def test_a_fit_brings_its_person_and_leaves_the_camera(tmp_path):
    (tmp_path / "mine.toml").write_text("task = 'simon'\nagent.perception = 'camera'")
    own = load_scenario("mine.toml", ["agent.tau=0.05"], "fit.json:ann")
    assert (own.agent.drift, own.agent.tau, own.agent.perception) == (0.7, 0.05, "camera")
    assert (own.deadline, own.delays.seeing + own.delays.moving) == (1.7, pytest.approx(0.25))
    assert own.selector == find_selector("fit.json:ann")


def test_a_fitted_selector_never_sits_a_task_behind_another_front_end(cli):
    status, _, error = cli("simulate", "stroop", "--selector", "fit.json")
    assert status == 2 and "--set agent.front_end=dmc" in error
    for task, settings in ("flanker", []), ("stroop", ["agent.front_end=dmc", "tasks=colour"]):
        scenario = load_scenario(task, settings, "fit.json:ann")
        assert (scenario.agent.drift, scenario.deadline) == (0.7, load_scenario(task).deadline)
        assert simulate_cohort(scenario, 1, 0)[0]["correct"].mean() > 0.85


def test_a_cohort_from_a_fit_is_its_people_from_python_and_from_its_folder(cli, tmp_path):
    size = "--participants", 4
    cli("simulate", "simon", "--selector", "fit.json", *sets(SHORT), *size, "--out", "first")
    cli("simulate", "first/scenario.toml", *size, "--out", "again")
    first, again = (pd.read_csv(f"{name}/trials.csv") for name in ("first", "again"))
    pd.testing.assert_frame_equal(first, again)
    trials, people = simulate_cohort(load_scenario("simon", SHORT, "fit.json"), 4, 0)
    assert trials["rt"].tolist() == pytest.approx(first["rt"].tolist())
    pairs = zip(people["agent.drift"], people["selector.threshold"], strict=True)
    assert sorted(pairs) == [(0.4, 0.7), (0.4, 0.7), (0.7, 0.5), (0.7, 0.5)]


def test_settings_and_differences_reach_a_fits_people():
    def people(*settings):
        return simulate_cohort(load_scenario("simon", [*SHORT, *settings], "fit.json"), 4, 0)[1]

    assert people("differences.agent.drift=0.2")["agent.drift"].nunique() == 4
    assert set(people()) - set(people("agent.drift=0.5")) == {"agent.drift"}
    swapped = load_scenario("simon", SHORT, "fit.json").but(selector=make_selector("lca"))
    assert set(swapped.people) == {"agent", "delays"}


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("run simon --set differences.agent.drift=0.5", "only `bgswitch simulate`"),
        ("sweep simon --vary differences.agent.drift=0.1,0.5", "only `bgswitch simulate`"),
        ("run simon --seed 1 --set seed=2", "given twice"),
        ("sweep simon --selector lca --set selector=later", "not by both"),
        ("run simon --selector fit.json:anne", "Did you mean 'ann'"),
        ("simulate simon --figures pdf", "No such option"),
        ("replay folder --height 1080", "--video"),
    ],
)
def test_an_option_that_would_be_lost_is_refused(cli, command, message):
    status, _, error = cli(*command.split())
    assert status == 2 and message in error


def test_a_plugins_behaviour_is_not_lost_on_a_saved_scenario(cli, tmp_path):
    (tmp_path / "groom.py").write_text(GROOM)
    cli("run", "buridan", *sets(FORAGING), "--no-video", "--out", "plain")
    again = "run", "plain/scenario.toml", "--plugin", "groom.py", "--no-video"
    status, _, error = cli(*again)
    assert status == 2
    assert cli(*again, *shlex.split(error[error.index("--set") :]), "--out", "groomed")[0] == 0
    assert "groom_share" in json.loads((tmp_path / "groomed/summary.json").read_text())["metrics"]
    assert cli("run", "groomed/scenario.toml", *again[2:])[0] == 0
