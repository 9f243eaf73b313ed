"""The command, and what a saved fit does."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bgswitch.analysis.reading import Layout, read_trials
from bgswitch.scenarios import load_scenario, run
from bgswitch.scenarios.fitted import fitted_people
from bgswitch.selection import find_selector, simulate
from bgswitch.studies.fit import comparison, costs, fit, presentation, request, results
from bgswitch.studies.fit.estimation import Budget
from bgswitch.studies.fit.simulated import mixed_group

STORED = Path(__file__).parents[1] / "fixtures" / "fit-1"
TINY = Budget(4, 1, 1, 1, 2, 4)
PLUG_IN = """
from bgswitch.selection import Selector, chosen

class Race(Selector):
    name = "=1+1"
    max_dt = 0.01
    cleared_between_trials = True
    noise: float = chosen(0.1, 0, 1, "noise")

    def start(self, batch, channels):
        import numpy as np
        return {"sum": np.zeros((batch, channels))}

    def step(self, state, salience, dt, rng):
        state["sum"] += salience * dt + self.noise * dt**0.5 * rng.normal(size=salience.shape)
        return (state["sum"] > 0.05) * 1.0
"""


@pytest.fixture
def lab(tmp_path, monkeypatch):
    for module in request, comparison:
        monkeypatch.setattr(module, "QUICK", TINY)
    monkeypatch.setattr(costs.Cost, "resamples", 10)
    monkeypatch.setattr(presentation, "fit_figure", lambda *_, **__: None)
    monkeypatch.setattr(results, "_picture", lambda *_: b"")
    trials = mixed_group(1, 1).assign(task="flanker")
    trials["participant"] = trials["participant"].map({1: "=1+1", 2: "<script>"})
    trials.to_csv(tmp_path / "lab.csv", index=False)
    return tmp_path / "lab.csv"


def test_a_fit_is_saved_for_selector_and_is_the_same_on_two_workers(cli, lab, tmp_path):
    for jobs in (1, 2):
        options = ("--quick", "--jobs", jobs, "--out", tmp_path / str(jobs))
        assert cli("fit", lab, "--model", "lca", "--selector", "basal-ganglia", *options)[0] == 0
    table = (tmp_path / "1" / "participants.csv").read_text()
    assert table == (tmp_path / "2" / "participants.csv").read_text() and "\n'=1+1," in table
    assert "<script>" not in (tmp_path / "1" / "report.html").read_text("utf-8")
    rows = pd.read_csv(tmp_path / "1" / "participants.csv").set_index(["model", "participant"])
    scores = rows["held_out_log_likelihood"].groupby("model").sum().drop("ex-gaussian")
    assert find_selector(f"{tmp_path}/1/fit.json").name == scores.idxmax()
    own = find_selector(f"{tmp_path}/1/selectors/basal-ganglia.json:<script>")
    expected = rows.loc[("basal-ganglia", "<script>"), "selector.input_noise"]
    assert own.input_noise == pytest.approx(expected)


def test_a_persons_fit_depends_on_their_trials_and_the_seed_alone(lab):
    both = fit(lab, "diffusion", quick=True)
    alone = fit(lab, "diffusion", quick=True, seed=both.seed, where="participant=<script>")
    pd.testing.assert_frame_equal(both.participants[2:].reset_index(drop=True), alone.participants)
    assert fit(lab, "diffusion", quick=True, where="participant=<script>").seed != both.seed


def test_held_out_trials_do_not_steer_their_own_score(lab, monkeypatch):
    from bgswitch.studies.fit.estimation import _Problem

    points, score = [], _Problem.score
    monkeypatch.setattr(_Problem, "score", lambda *x: points.append(x[-1]) or score(*x))
    trials = pd.read_csv(lab).query("participant == '<script>'")
    for each in trials, trials.assign(correct=trials["correct"] * (trials["trial"] > 20)):
        fit(each, "diffusion", quick=True, seed=0)
    assert np.array_equal(points[0], points[4]) and not np.allclose(points[1], points[5])


def test_a_stopped_fit_goes_on(cli, lab, tmp_path, monkeypatch):
    done, estimate = [], comparison.estimate

    def stopping(*job):
        done.append(job)
        if len(done) == 3:
            raise KeyboardInterrupt
        return estimate(*job)

    monkeypatch.setattr(comparison, "estimate", stopping)
    command = "fit", lab, "--selector", "diffusion", "--quick", "--jobs", 1, "--out", tmp_path / "o"
    assert cli(*command)[0] != 0 and not (tmp_path / "o" / "fit.json").exists()
    assert cli(*command)[0] == 0 and len(done) == 5 + 1
    assert "different work" in cli(*command, "--seed", 1)[2]


def test_the_robot_sits_the_task_as_the_fitted_person(cli, tmp_path):
    trials = mixed_group(1, 0).assign(task="flanker", session=np.repeat(["off", "on"], 120))
    trials["rt"] += 0.1 * (trials["session"] == "on")
    few = {"shape": 2.0, "tau": 0.1, "start_range": 0.0, "lapse": 0}
    found = fit(
        trials, "diffusion", by="session", vary="non_decision", settings=few, quick=True, seed=0
    )
    found.save(tmp_path)
    assert (tmp_path / "selectors.png").is_file()
    assert fitted_people(f"{tmp_path}/fit.json") == [f"{tmp_path}/fit.json:1"]
    predicted = (
        found.tables["selector_predictions"]
        .query("model == 'diffusion'")
        .dropna(subset="congruency")
    )
    for level, part in predicted.groupby(predicted["condition"].str.split().str[0]):
        scenario = load_scenario("flanker", ["body=kinematic"], f"{tmp_path}/fit.json:1@{level}", 0)
        rt = run(scenario).tables["trials"].query("correct")["rt"]
        assert rt.mean() == pytest.approx(part["mean_rt"].mean(), abs=0.015)


def test_a_group_fit_writes_trials_that_can_be_read(cli, lab, tmp_path, monkeypatch):
    monkeypatch.setattr(comparison, "SIMULATED_TRIALS", 5000)
    options = "--group", "--by", "participant_kind", "--vary", "threshold", "--quick", "--jobs", 1
    pd.read_csv(lab).rename(columns={"model": "participant_kind"}).to_csv(lab, index=False)
    assert cli("fit", lab, "--selector", "diffusion", *options, "--out", tmp_path / "o")[0] == 0
    made = read_trials(
        tmp_path / "o" / "simulated_trials.csv", Layout(by="participant_kind")
    ).trials
    means = made.query("correct == 1").groupby(["participant_kind", "congruency"])["rt"].mean()
    table = pd.read_csv(tmp_path / "o" / "selector_predictions.csv").query("model == 'diffusion'")
    np.testing.assert_allclose(means, table["mean_rt"].dropna(), atol=0.003)


def test_groups_of_people_are_compared_by_their_estimates(lab):
    trials = mixed_group(2, 2).assign(task="flanker")
    trials["rt"] += 0.3 * (trials["model"] == "eb-linear")
    groups = fit(trials, "later", by="model", quick=True, seed=0).tables["groups"]
    slower = groups.set_index("parameter").loc["non_decision"]
    assert slower["level"] == "model=eb-linear − model=cm-linear" and slower["difference"] > 0.1


def test_the_number_of_responses_comes_from_the_data(cli, lab):
    trials = pd.read_csv(lab).query("participant == '<script>'").drop(columns=["target", "task"])
    four = trials.assign(response=np.resize(list("dfjk"), len(trials)))
    assert fit(four, "later", task="colour", quick=True).parts[0].saved["task"]["colours"] == 4
    with pytest.raises(ValueError, match="4 responses, and flanker has 2"):
        fit(four, "later", task="flanker")
    with pytest.raises(ValueError, match="--colours N"):
        fit(trials, "later", task="colour")


def test_a_plug_in_is_fitted(cli, lab, tmp_path):
    (tmp_path / "race.py").write_text(PLUG_IN)
    options = ("--quick", "--jobs", 1, "--deadline", 0.7, "--out", tmp_path / "out")
    assert cli("fit", lab, "--selector", f"{tmp_path}/race.py:Race", *options)[0] == 0
    assert "\n'=1+1," in (tmp_path / "out" / "selectors.csv").read_text()
    assert json.loads((tmp_path / "out" / "fit.json").read_text())["selector"]["noise"] != 0.1


def test_the_stored_fit_still_opens():
    group, own = (find_selector(f"{STORED}/fit.json{who}") for who in ("", ":2"))
    assert group.name == own.name == "basal-ganglia" and own.dopamine != 0.2
    assert simulate(own, np.tile([0.7, 0.1], (1000, 1))).selected[-1] == 0
    stored = json.loads((STORED / "fit.json").read_text())["participants"]["2"]
    sitting = load_scenario("flanker", selector=f"{STORED}/fit.json:2")
    assert sitting.agent.cycle == stored["front_end"]["cycle"]
    assert sitting.delays.seeing + sitting.delays.moving == pytest.approx(stored["non_decision"])
    assert load_scenario("flanker", selector=f"{STORED}/fit.json").delays.sd > 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "Say what to fit"),
        (["--model", "cm-linar"], "Did you mean 'cm-linear'"),
        (["--model", "lca", "--selector", "lca"], "twice"),
        (["--model", "lca", "--front-end", "cohen"], "not 'flanker'"),
        (["--model", "lca", "--deadline", "1500"], "in seconds"),
        (["--model", "lca", "--set", "treshold=1"], "Did you mean 'threshold'"),
        (["--model", "lca", "--set", "threshold=-1"], "threshold"),
        (["--model", "lca", "--set", "threshold=2..1"], "LOW..HIGH"),
        (["--model", "lca", "--set", "lapse=often"], "a number"),
        (["--model", "lca", "--vary", "threshold"], "--by COL"),
        (["--model", "lca", "--by", "block", "--vary", "after_choice"], "not a number"),
        (["--model", "lca", "--group", "--cost", "likelihood"], "dmcfun, lee or means"),
        (["--model", "priority"], "needs channels"),
        (["--model", "cm-linear", "--where", "trial=1"], "30 correct trials"),
        (["--model", "cm-linear", "--where", "congruency=congruent"], "all four kinds"),
        (["--model", "cm-linear", "--rt-unit", "ms"], "each participant"),
    ],
)
def test_bad_requests_are_refused_before_any_work(cli, lab, tmp_path, options, message):
    status, _, err = cli("fit", lab, *options, "--out", tmp_path / "out")
    assert status == 2 and message in err and not (tmp_path / "out").exists()


OPTIONS = {
    "--block": ["congruency", "participant", "trial", "nothing"],
    "--repetition": ["repetition", "block", "rt", "congruency"],
    "--where": ["block=1", "congruency!=congruent", "participant==1+1"],
    "--coding": ["congruent=neutral", "x", "congruent=inc,incongruent=con"],
    "--deadline": ["0.45", "0.6", "nan"],
    "--max-rt": ["0.5", "0", "nan"],
    "--task": ["word", "simon"],
    "--by": ["block", "repetition", "model"],
    "--cost": ["lee", "dmcfun", "likelihood", "means"],
    "--seed": ["-1", "7"],
}
SOME_OPTIONS = st.lists(
    st.sampled_from([(name, value) for name in OPTIONS for value in OPTIONS[name]]), max_size=3
)


@settings(max_examples=5, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(["eb-linear", "cm-network", "later"]), SOME_OPTIONS)
def test_any_options_give_a_result_or_a_message(cli, lab, tmp_path_factory, model, options):
    out = tmp_path_factory.mktemp("fit") / "out"
    given = [word for option in options for word in option]
    status, _, _ = cli("fit", lab, "--model", model, *given, "--quick", "--jobs", 1, "--out", out)
    assert (status, (out / "fit.json").exists()) in ((0, True), (2, False))
    if status == 0:
        assert np.isfinite(pd.read_csv(out / "participants.csv").iloc[:, 2:4]).all(axis=None)
