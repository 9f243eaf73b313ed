import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bgswitch.agent.front_ends.registry import make_front_end
from bgswitch.selection import find_selector, make_selector, simulate
from bgswitch.studies.fit import paper, request
from bgswitch.studies.fit.blocks import folds
from bgswitch.studies.fit.likelihood import Bins, Decisions
from bgswitch.studies.fit.selectors import Budget, fit_selector
from bgswitch.studies.fit.simulated import mixed_group
from bgswitch.studies.fit.subject import Subject
from bgswitch.studies.workers import Workers

STORED = Path(__file__).parents[1] / "fixtures" / "fit-1"
TINY = Budget(16, 32, 1, 8, 8, 32, 1, 64)
BINS = Bins(("congruent", "incongruent"), (*np.arange(0.3, 1.5, 0.04), np.inf), 2.0)
PERSON = {"miss": 0.015, "lapse": 0.08, "lapse_delay": 3.0}
PERSON |= {"non_decision": 0.3, "non_decision_sd": 0.035}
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
    monkeypatch.setattr(request, "QUICK", TINY)
    monkeypatch.setattr(paper, "GENERATIONS", 5)
    trials = mixed_group(1, 1).assign(task="flanker")
    trials["participant"] = trials["participant"].map({1: "=1+1", 2: "<script>"})
    trials.to_csv(tmp_path / "lab.csv", index=False)
    return tmp_path / "lab.csv"


@pytest.mark.parametrize("deadline", [np.inf, 0.9])
@pytest.mark.parametrize("shares", [{}, {"facilitation": 0.25, "interference": 0.75}])
def test_the_likelihood_finds_what_made_the_responses(deadline, shares):
    edges = (*np.arange(0.3, 0.9, 0.04)[:-1], deadline)
    bins = Bins(("congruent", "incongruent", "neutral"), edges, 3.0, blended=bool(shares))
    rng, shape = np.random.default_rng(0), (3, 50_000)
    decisions = Decisions(rng.random(shape) < 0.9, rng.gamma(3, [[0.03], [0.09], [0.05]], shape))
    counts = bins.count(bins.responses(decisions, PERSON | shares, rng))
    values, score, _ = bins.fit(decisions, counts, counts)
    assert values == PERSON | shares
    best_possible = (counts * np.log(counts.clip(1) / shape[1])).sum()
    assert 0 < best_possible - score < 0.002 * counts.sum()


def simulated_person(subject, values, trials):
    made = BINS.responses(subject.decide(values, trials, 1), PERSON, np.random.default_rng(1))
    return made.sample(frac=1, random_state=0).assign(participant="a", block=1)


def test_diffusion_is_recovered_up_to_its_scale():
    subject = Subject(make_selector("diffusion"), make_front_end("cohen"), "colour", 2, BINS)
    truth = {"selector.gain": 6.0, "selector.threshold": 0.8, "selector.noise": 1.0}
    del subject.ranges["front_end.tau"], subject.ranges["front_end.bias"]
    budget = Budget(64, 128, 6, 16, 16, 1024, 3, 4096)
    fit = fit_selector(subject, simulated_person(subject, truth, 2000), budget, Workers(1))
    found = fit.participants.iloc[0]
    for name in ("selector.gain", "selector.threshold"):
        assert found[name] / found["selector.noise"] == pytest.approx(truth[name], rel=0.15)
    assert found["non_decision"] == pytest.approx(0.3, abs=0.03)


def test_held_out_trials_do_not_steer_their_own_prediction():
    subject = Subject(make_selector("lca"), make_front_end("cohen"), "colour", 2, BINS)
    trials = simulated_person(subject, {}, 100)
    slowed = trials.assign(rt=trials["rt"] + 0.2 * (folds(trials, 2) == 0))
    before, after = (
        fit_selector(subject, each, TINY, Workers(1)).predictions.groupby("fold")["rt"].mean()
        for each in (trials, slowed)
    )
    assert before[0] == after[0] and after[1] > before[1] + 0.1


def test_a_fit_is_saved_for_selector_and_is_the_same_on_two_workers(cli, lab, tmp_path):
    for jobs in (1, 2):
        options = ("--quick", "--jobs", jobs, "--out", tmp_path / str(jobs))
        assert cli("fit", lab, "--model", "lca", "--selector", "basal-ganglia", *options)[0] == 0
    table = (tmp_path / "1" / "participants.csv").read_text()
    assert table == (tmp_path / "2" / "participants.csv").read_text() and "\n'=1+1," in table
    rows = pd.read_csv(tmp_path / "1" / "participants.csv").set_index(["model", "participant"])
    best = rows["held_out_log_likelihood"].groupby("model").sum().idxmax()
    assert find_selector(f"{tmp_path}/1/fit.json").name == best
    own = find_selector(f"{tmp_path}/1/selectors/basal-ganglia.json:<script>")
    assert own.dopamine == rows.loc[("basal-ganglia", "<script>"), "selector.dopamine"]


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


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "Say what to fit"),
        (["--model", "cm-linar"], "Did you mean 'cm-linear'"),
        (["--model", "lca", "--selector", "lca"], "twice"),
        (["--model", "lca", "--front-end", "cohen"], "not 'flanker'"),
        (["--model", "lca", "--deadline", "1500"], "in seconds"),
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
    "--seed": ["-1", "7"],
}
SOME_OPTIONS = st.lists(
    st.sampled_from([(name, value) for name in OPTIONS for value in OPTIONS[name]]), max_size=3
)


@settings(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(["eb-linear", "cm-network", "later"]), SOME_OPTIONS)
def test_any_options_give_a_result_or_a_message(cli, lab, tmp_path_factory, model, options):
    out = tmp_path_factory.mktemp("fit") / "out"
    given = [word for option in options for word in option]
    status, _, _ = cli("fit", lab, "--model", model, *given, "--quick", "--jobs", 1, "--out", out)
    assert (status, (out / "fit.json").exists()) in ((0, True), (2, False))
    if status == 0:
        assert np.isfinite(pd.read_csv(out / "participants.csv").iloc[:, 2:]).all(axis=None)
