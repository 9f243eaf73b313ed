import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import tomli_w

from bgswitch.scenarios import load_scenario, run
from bgswitch.scenarios.files import scenario_path
from bgswitch.selection import check_selector, make_selector
from bgswitch.studies.benchmark import benchmark, switch_tests, tune
from bgswitch.studies.benchmark.descriptions import DEMANDS
from bgswitch.studies.benchmark.embodied import Contender, episodes, mean_well_being
from bgswitch.studies.benchmark.handicaps import HANDICAPS, cost
from bgswitch.studies.benchmark.plan import FULL, QUICK, Use, make_plan
from bgswitch.studies.benchmark.scores import Score, estimate
from bgswitch.studies.benchmark.training import train
from bgswitch.studies.benchmark.tuning import Space, luck, tune_for_all
from bgswitch.studies.workers import Workers

CHARGER = {"name": "charger", "need": "battery", "behaviour": "recharge", "at": [[0, 1.2]]}
FUSSY = """
from bgswitch.selection import Selector

class Five(Selector):
    channel_range, max_dt = (5, 5), 0.02

    def step(self, state, salience, dt, rng):
        assert dt in (0.02, 0.001)
        return 1.0 * (salience == salience.max(axis=1, keepdims=True)) * (salience > 0.1)

class Six(Five):
    channel_range = (6, 6)
"""


def result(test, name, **parameters):
    found = test(make_selector(name, **parameters), 2, 0)
    return {measure: values.mean() for measure, values in found.items()}


def test_tests_without_a_body_find_what_a_rule_was_given():
    assert result(switch_tests.floor, "hysteresis", floor=0.3) == {"floor": pytest.approx(0.3)}
    assert result(switch_tests.floor, "basal-ganglia")["floor"] == pytest.approx(0.19, abs=0.011)
    assert result(switch_tests.floor, "diffusion") == {"floor": 0}
    lead = result(switch_tests.hysteresis, "hysteresis", bonus=0.245)["lead_needed"]
    assert lead == pytest.approx(0.25)
    assert result(switch_tests.switching, "winner-take-all")["switching_time_s"] == 0
    assert result(switch_tests.pieron, "accumulator", noise=0)["exponent"] == pytest.approx(
        1, abs=0.05
    )
    # The weaker channel leads on Φ(−1/√2) = 24% of samples.
    assert result(switch_tests.noise, "winner-take-all")["stronger_share"] == pytest.approx(
        0.76, abs=0.04
    )
    kept = result(switch_tests.interruption, "accumulator", noise=0, after_choice="keep")
    assert list(kept.values()) == pytest.approx([1.24, 5], abs=0.01)


def test_no_two_uses_share_a_seed_or_an_arena():
    plan = make_plan(FULL, ["lca"])
    uses = [use for use in Use if use != Use.BODIES]
    drawn = [plan.draw(name, 8, use, n) for name in plan.scenarios for use in uses for n in (0, 1)]
    assert len({seed for _, seeds in drawn for seed in seeds}) == 8 * len(drawn)
    assert len({scenario.arena for scenario, _ in drawn}) == len(drawn)
    chores = [plan.draw("chores", 1, Use.SCORING, n)[0].resources for n in (0, 1)]
    assert chores[0] != chores[1]


def test_every_selector_gets_the_same_budget_and_curve_and_tuning_helps(monkeypatch):
    selectors = ["winner-take-all", make_selector("hysteresis", bonus=0)]
    plan, met, found = make_plan(QUICK, selectors, scenarios=["buridan"]), [], []

    def counted(scenario, robots, seeds):
        met[-1].append((len(robots), seeds))
        return episodes(scenario, robots, seeds)

    monkeypatch.setattr("bgswitch.studies.benchmark.embodied.episodes", counted)
    for entrant in plan.entrants:
        met.append([])
        found.append(tune_for_all(plan, entrant, 0))
        assert {"agent.ceiling", "agent.exponent"} < set(Space.of(plan, entrant).spans)
    assert met[0] == met[1]
    assert found[1].values["selector.bonus"] > 0.03


def pretend(monkeypatch, well_being):
    def scored(scenario, robots, seeds):
        return {"well_being": np.array([[well_being(r, s) for s in seeds] for r in robots])}

    monkeypatch.setattr("bgswitch.studies.benchmark.embodied.episodes", scored)


def test_the_search_leaves_a_range_as_far_as_it_may_and_a_given_value_stays(monkeypatch):
    pretend(monkeypatch, lambda robot, _: robot.selector.gain + robot.selector.dopamine)
    given = "selector.ctx_to_input=0.3", "agent.exponent=1"
    plan = make_plan(FULL, ["basal-ganglia"], given, scenarios=["buridan"])
    found = tune_for_all(plan, plan.entrants[0], 0)
    assert found.values["selector.gain"] == 1
    assert 0.7 < found.values["selector.dopamine"] <= 0.75
    at_edge = Space.of(plan, plan.entrants[0]).at_edge(found)
    assert "selector.dopamine" in at_edge
    assert "selector.gain" not in at_edge
    assert not {"selector.ctx_to_input", "agent.exponent"} & found.values.keys()


def test_tunings_agree_although_each_seed_favours_another_value(monkeypatch):
    def near_its_own_best(robot, seed):
        return -((robot.selector.bonus - 0.3 - 0.1 * np.sin(seed % 1000)) ** 2)

    pretend(monkeypatch, near_its_own_best)
    plan = make_plan(FULL, ["hysteresis"], scenarios=["buridan"])
    found = [tune_for_all(plan, plan.entrants[0], n).values["selector.bonus"] for n in range(3)]
    assert found == pytest.approx([0.3] * 3, abs=0.06)


def test_defaults_that_nothing_beats_are_kept(monkeypatch):
    pretend(monkeypatch, lambda robot, _: robot.selector.bonus == 0.1)
    plan = make_plan(QUICK, ["hysteresis"], scenarios=["buridan"])
    assert tune_for_all(plan, plan.entrants[0], 0).values == {}


@pytest.mark.parametrize("handicap", HANDICAPS, ids=lambda each: each.label)
def test_each_world_tells_its_pair_apart(handicap):
    plan = make_plan(replace(FULL, arenas=4, seeds_per_arena=32), ["lca"])
    for name in handicap.scenarios:
        lost = estimate(cost(plan, handicap, name))
        assert lost.mean > 0.05
        assert lost.ci_low > 0


def test_every_demand_has_a_pair_and_the_parts_of_the_new_circuit_take_part():
    assert {name for each in HANDICAPS for name in each.scenarios} == set(DEMANDS)
    plan = make_plan(QUICK)
    entrants = {each.label: each for each in plan.entrants}
    assert "selector.vl_to_bid" not in Space.of(plan, entrants["contrast: no feedback"]).spans
    check_selector(entrants["contrast: stage alone"].selector)


def test_the_shipped_weights_are_better_than_those_that_training_begins_with():
    plan = make_plan(FULL, ["learned"])
    robots = [Contender(make_selector("learned", weights=train(n, 4))) for n in (0, 1)]
    robots += [Contender(make_selector("learned"))]
    first, after_one, shipped = mean_well_being(plan, plan.scenarios, robots, 4, Use.SCORING, 0)
    assert first != after_one
    assert shipped > max(first, after_one) + 0.02


def test_the_best_reached_counts_specialists_and_every_score_has_its_distance_from_it(tmp_path):
    effort = replace(QUICK, specialists=QUICK.search, curve_points=2, variant_arenas=1)
    done = benchmark(
        *(["basal-ganglia", "basal-ganglia-contrast"], False, {"duration": 20}, 0, Workers(1)),
        *(effort, ["buridan", "chores"]),
    )
    scores = done.scores.query("test == 'chores' and measure != 'well_being_lost'").pivot(
        index="selector", columns="measure", values="mean"
    )
    assert len(scores) == 6
    assert "basal-ganglia (specialist)" in scores.index
    assert list(scores.behind_best) == pytest.approx(
        list(scores.well_being.max() - scores.well_being), abs=1e-8
    )
    assert {"dopamine=0.5", "lesion_stn=1"} <= set(done.scores.test)
    done.write_files(tmp_path)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "What the ganglia add" in page
    assert "designed after the published" in page


def test_tune_writes_a_scenario_that_runs_better(cli, tmp_path):
    (tmp_path / "mine.toml").write_text(
        scenario_path("buridan").read_text().replace('"basal-ganglia"', '"hysteresis"\nbonus = 0.0')
    )
    keys = "--set", "duration=60", "--set", "agent.ceiling=0.8", "--jobs", 1
    status, output, _ = cli(
        "tune", tmp_path / "mine.toml", "--quick", *keys, "--out", tmp_path / "t"
    )
    assert (status, "gain" in output) == (0, True)
    before, after = (
        load_scenario(tmp_path / name, {"body": "kinematic", "duration": 60})
        for name in ("mine.toml", "t/scenario.toml")
    )
    assert (after.agent.ceiling, after.arena) == (0.8, before.arena)
    gain = run(after, 1).metrics["well_being"] - run(before, 1).metrics["well_being"]
    told = json.loads((tmp_path / "t" / "tuning.json").read_text())["well_being"]["gain"]
    assert gain > 0.2
    assert told["mean"] == pytest.approx(gain, abs=0.05)
    settings = {"duration": 60, "agent.ceiling": 0.8}
    same = tune(tmp_path / "mine.toml", quick=True, settings=settings, workers=Workers(1))
    assert same.scenario.selector == after.selector
    assert cli("tune", "stroop")[0] == 2


def test_intervals_cover_the_truth_when_tunings_differ():
    rng, best_of_three = np.random.default_rng(0), 1.5 / np.sqrt(np.pi)
    searches = np.sort(rng.normal(size=(400, 3)))[:, ::-1]
    scores = [Score(each[0] + 2 * rng.normal(size=(8, 8)), luck(each)) for each in searches]

    def covered(intervals):
        return np.mean([each.ci_low < best_of_three < each.ci_high for each in intervals])

    assert covered(map(estimate, scores)) > 0.9
    assert covered(estimate(each.values) for each in scores) < 0.7


def test_intervals_cover_the_truth_when_arenas_differ():
    rng = np.random.default_rng(0)
    found = [estimate(rng.normal(size=(8, 1)) + rng.normal(size=(8, 8))) for _ in range(200)]
    assert 0.88 < np.mean([each.ci_low < 0 < each.ci_high for each in found]) < 0.99
    assert estimate(np.array([1, np.nan, 3]))[::3] == (2, 2)


def test_the_command_keeps_the_others_when_a_plugin_fails(cli, plugin, tmp_path):
    names = "basal-ganglia", "diffusion", plugin("Formula"), plugin("NotANumber")
    chosen = [part for name in names for part in ("--selector", name)]
    status, _, error = cli(
        "benchmark", "--quick", *chosen, "--set", "duration=6", "--jobs", 1, "--out", tmp_path
    )
    assert (status, "'NotANumber' returned gates that are NaN" in error) == (2, True)
    scores = pd.read_csv(tmp_path / "scores.csv")
    assert list(scores) == ["selector", "test", "measure", "mean", "ci_low", "ci_high", "n"]
    labels = {"basal-ganglia", "diffusion", "diffusion (keep)", "'=1+1<script>$^$"}
    assert set(scores.selector[~scores.selector.str.startswith("handicap")]) == labels | {
        f"{label} (tuned)" for label in labels
    }
    assert {"buridan", "floor", "stroop", "dots"} <= set(scores.test)
    assert not ((scores["mean"] < scores.ci_low) | (scores["mean"] > scores.ci_high)).any()
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    best = scores.query("test == 'overall' and measure == 'well_being'")
    best = best[best.selector.str.endswith("(tuned)")]["mean"].max()
    assert f"has the highest well-being: {best:.3f}" in page
    assert "<script>" not in page
    assert "NotANumber" in page
    assert 'src="http' not in page


def test_a_users_scenario_ranks_those_that_fit_and_a_second_call_repeats_no_work(
    cli, tmp_path, monkeypatch
):
    (scenario := tmp_path / "battery.toml").write_text(
        tomli_w.dumps({"duration": 4, "resources": [CHARGER]})
    )
    (file := tmp_path / "fussy.py").write_text(FUSSY)
    names = "priority", f"{file}:Five", f"{file}:Six"
    command = [
        "benchmark",
        "--quick",
        "--scenario",
        scenario,
        "--jobs",
        1,
        "--out",
        tmp_path / "out",
    ]
    command += [part for name in names for part in ("--selector", name)]
    status, output, _ = cli(*command)
    assert (status, "Left out: The number of channels of Five" in output) == (0, True)
    scores = pd.read_csv(tmp_path / "out" / "scores.csv")
    tests = scores.groupby("selector").test.agg(set)
    assert tests["priority"] == {"battery", "overall"}
    assert {"battery", "floor"} < tests["Six"]
    assert {"recharge_share", "mean_battery"} < set(scores.measure)
    (tmp_path / "out" / "report.html").unlink()
    monkeypatch.setattr("bgswitch.studies.benchmark.runner.enter", None)
    assert cli(*command)[:2] == (0, output)
    assert "asymmetric" in (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
