"""What the foraging scenarios show."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_rel

from bgswitch.scenarios import load_scenario, run, scenario_names
from bgswitch.scenarios.loop import Loop

FOUR = ("foraging", "buridan", "predator", "whims")


def episodes(name, selector, seeds, **settings):
    scenario = load_scenario(name, {"body": "kinematic", **settings}, selector)
    return pd.DataFrame(Loop(scenario, range(seeds)).finish().metrics())


def over_four(selector, **settings):
    return pd.concat([episodes(name, selector, 20, **settings) for name in FOUR])


def test_the_basal_ganglia_gets_on_with_its_life():
    ganglia = over_four("basal-ganglia")
    assert ganglia.stalled_share.mean() < 0.03
    assert ganglia.longest_stall_s.quantile(0.95) < 3
    assert ganglia.well_being.mean() > over_four("winner-take-all").well_being.mean() + 0.1
    assert ganglia.survived.mean() >= 0.9
    assert ganglia.interruption_s.max() < 0.25
    assert ganglia.clean_share.mean() > 0.6


def test_on_a_straight_scale_of_salience_it_stalls():
    straight = {"agent.ceiling": 0.7, "agent.exponent": 1}
    assert over_four("basal-ganglia", **straight).stalled_share.mean() > 0.15


def test_buridan():
    ganglia, greedy = (
        episodes("buridan", name, 20) for name in ("basal-ganglia", "winner-take-all")
    )
    assert ganglia.survived.all()
    assert greedy.dithers_per_min.mean() > max(5, 10 * ganglia.dithers_per_min.mean())
    assert not greedy.survived.any()


def test_with_no_noise_at_all_the_published_circuit_is_buridans_ass_too_and_says_so(cli, tmp_path):
    frozen = episodes("buridan", "basal-ganglia", 3, sensor_noise=0)
    assert not frozen.survived.any()
    assert (frozen.stalled_share > 0.8).all()
    assert frozen.meal_s.isna().all()
    assert episodes("buridan", "basal-ganglia-contrast", 20, sensor_noise=0).survived.all()
    keys = "--set", "sensor_noise=0", "--set", "body=kinematic", "--set", "duration=30"
    _, output, _ = cli("run", "buridan", *keys, "--seed", 1, "--no-video", "--out", tmp_path)
    assert "The robot was stalled for" in output


def test_the_world_can_give_the_persistence_that_winner_take_all_lacks():
    pulled = [episodes("buridan", "winner-take-all", 8, **{"agent.pull": x}) for x in (0, 0.2, 0.6)]
    assert [each.survived.mean() for each in pulled] == [0, 1, 1]
    ganglia = episodes("buridan", "basal-ganglia", 8, **{"agent.pull": 0.6})
    assert pulled[2].well_being.mean() > ganglia.well_being.mean()


@pytest.mark.parametrize(
    "name", [x for x in scenario_names() if load_scenario(x).task == "foraging"]
)
def test_the_contrast_circuit_is_seldom_stalled(name):
    assert episodes(name, "basal-ganglia-contrast", 8).stalled_share.mean() < 0.05


def test_with_six_needs_the_default_selector_does_well_and_the_published_one_does_not():
    default, published = (episodes("chores", name, 8) for name in (None, "basal-ganglia"))
    assert default.well_being.mean() > published.well_being.mean() + 0.2
    assert default.clean_share.mean() > 0.9


def test_the_predator_comes_during_a_meal():
    trace = run(load_scenario("predator"), seed=0).trace[:]
    arrivals = np.flatnonzero(np.diff(trace["predator"]) > 0)
    assert len(arrivals) >= 3
    assert ((trace["eaten"] + trace["drunk"])[arrivals - 24] > 0).all()


def test_the_basal_ganglia_ignores_brief_whims_and_not_long_ones():
    def alarms(selector, length):
        return episodes("whims", selector, 8, **{"whims.length": length}).false_alarm_rate.mean()

    assert alarms("basal-ganglia", 0.04) < 0.05
    assert min(alarms("basal-ganglia", 1), alarms("winner-take-all", 0.04)) > 0.5


def test_a_robot_that_never_flees_gains_nothing_from_a_faster_predator():
    for speed in 0.55, 3:
        deaf = {"agent.alarm_distance": 0, "agent.safe_distance": 0.01, "predator.speed": speed}
        assert set(episodes("predator", "basal-ganglia", 4, **deaf).interruption_s) == {4}


def test_low_dopamine_slows_the_robot():
    low, normal = (
        episodes("foraging", "basal-ganglia", 20, **{"selector.dopamine": level})
        for level in (0, 0.2)
    )
    assert low.mean_speed.mean() < 0.7 * normal.mean_speed.mean()


@pytest.mark.parametrize("selector", ["basal-ganglia", "hysteresis"])
def test_learning_which_food_is_richer_raises_well_being(selector):
    still = {"selector.learning_rate": 0, "duration": 120}
    learned = episodes("two-foods", selector, 16, duration=120).well_being
    gain = ttest_rel(learned, episodes("two-foods", selector, 16, **still).well_being)
    assert gain.confidence_interval().low > 0


def test_the_two_bodies_agree(physics):
    names = ("basal-ganglia", "diffusion")
    quick, real = (
        pd.DataFrame(
            [
                episodes("predator", name, 16, body=body, duration=60).mean(numeric_only=True)
                for name in names
            ]
        )
        for body in ("kinematic", "pybullet")
    )
    assert list(quick.well_being) == pytest.approx(list(real.well_being), abs=0.03)
    assert list(quick.interruption_s) == pytest.approx(
        list(real.interruption_s), abs=0.02, rel=0.25
    )


def test_an_episode_is_the_same_alone_and_in_a_batch():
    scenario = load_scenario("foraging", {"body": "kinematic"}, "diffusion")
    batch = Loop(scenario, range(70)).finish().metrics()
    assert run(scenario, seed=66).metrics == pytest.approx(batch[66], nan_ok=True, abs=1e-12)
