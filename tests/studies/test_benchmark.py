import numpy as np
import pandas as pd
import pytest

from bgswitch.selection import make_selector
from bgswitch.studies.benchmark import switch_tests
from bgswitch.studies.benchmark.embodied import episodes
from bgswitch.studies.benchmark.plan import FULL, QUICK, make_plan
from bgswitch.studies.benchmark.scores import estimate
from bgswitch.studies.benchmark.tuning import tune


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


def test_tuning_and_scoring_share_no_seed_or_arena():
    plan = make_plan(FULL, {}, 0)
    seeds = [seed for number in range(FULL.arenas + 2) for seed in plan.seeds(number, 20)]
    assert len(set(seeds)) == len(seeds)
    for name, arenas in plan.scoring.items():
        assert len({each.arena for each in (plan.training[name], *arenas)}) == FULL.arenas + 1


def test_every_selector_gets_the_same_budget_and_tuning_helps(monkeypatch):
    plan, spent = make_plan(QUICK, {}, 0), []

    def counted(scenario, selectors, seeds):
        spent[-1] += len(selectors) * len(seeds)
        return episodes(scenario, selectors, seeds)

    monkeypatch.setattr("bgswitch.studies.benchmark.tuning.episodes", counted)
    for selector in make_selector("winner-take-all"), make_selector("hysteresis", bonus=0):
        spent.append(0)
        tuned = tune(plan, selector)
    assert spent == [4 * (QUICK.candidates * QUICK.generations + 1)] * 2
    assert tuned.bonus > 0.03


def test_intervals_cover_the_truth_when_arenas_differ():
    rng = np.random.default_rng(0)
    found = [estimate(rng.normal(size=(8, 1)) + rng.normal(size=(8, 8))) for _ in range(200)]
    assert 0.88 < np.mean([each.ci_low < 0 < each.ci_high for each in found]) < 0.99
    assert estimate(np.array([1, np.nan, 3]))[::3] == (2, 2)


def test_the_command_keeps_the_others_when_a_plugin_fails(cli, plugin, tmp_path):
    names = "basal-ganglia", "diffusion", plugin("Formula"), plugin("NotANumber")
    chosen = [part for name in names for part in ("--selector", name)]
    status, _, error = cli(
        "benchmark", "--quick", *chosen, "--set", "duration=30", "--jobs", 1, "--out", tmp_path
    )
    assert (status, "'NotANumber' returned gates that are NaN" in error) == (2, True)
    scores = pd.read_csv(tmp_path / "scores.csv")
    assert list(scores) == ["selector", "test", "measure", "mean", "ci_low", "ci_high", "n"]
    labels = {"basal-ganglia", "diffusion", "diffusion (keep)", "'=1+1<script>$^$"}
    assert set(scores.selector) == labels | {f"{label} (tuned)" for label in labels}
    assert {"buridan", "floor", "stroop", "dopamine=0.5", "lesion_stn=1"} <= set(scores.test)
    assert not ((scores["mean"] < scores.ci_low) | (scores["mean"] > scores.ci_high)).any()
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    best = scores.query("test == 'overall' and measure == 'well_being'")
    best = best[best.selector.str.endswith("(tuned)")]["mean"].max()
    assert f"has the highest well-being: {best:.3f}" in page
    assert "<script>" not in page
    assert "NotANumber" in page
    assert 'src="http' not in page
