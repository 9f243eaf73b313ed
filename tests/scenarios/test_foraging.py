"""What the foraging scenarios show, on real physics."""

import numpy as np
import pandas as pd
import pytest

from bgswitch.scenarios import load_scenario, run
from bgswitch.scenarios.loop import Loop


def episodes(name, selector, seeds, **settings):
    scenario = load_scenario(name, settings, selector)
    return pd.DataFrame(Loop(scenario, range(seeds)).finish().metrics())


def test_buridan():
    ganglia, greedy = (
        episodes("buridan", name, 20) for name in ("basal-ganglia", "winner-take-all")
    )
    assert ganglia.survived.sum() >= 18
    assert greedy.dithers_per_min.mean() > max(5, 10 * ganglia.dithers_per_min.mean())
    assert not greedy.survived.any()


def test_with_no_noise_at_all_the_basal_ganglia_is_buridans_ass_too():
    assert not episodes(
        "buridan", "basal-ganglia", 3, body="kinematic", sensor_noise=0
    ).survived.any()


def test_the_predator_comes_during_a_meal_and_is_fled_quickly():
    assert episodes("predator", "basal-ganglia", 6).interruption_s.max() < 0.25
    trace = run(load_scenario("predator")).trace[:]
    arrivals = np.flatnonzero(np.diff(trace["predator"]) > 0)
    assert len(arrivals) >= 3
    assert ((trace["eaten"] + trace["drunk"])[arrivals - 24] > 0).all()


def test_whims_move_winner_take_all_but_not_the_basal_ganglia():
    ganglia = episodes("whims", "basal-ganglia", 6)
    assert ganglia.whims.min() > 20
    assert ganglia.flee_share.max() == 0
    assert episodes("whims", "winner-take-all", 2).false_alarm_rate.min() > 0.8


def test_low_dopamine_slows_the_robot():
    low, normal = (
        episodes("foraging", "basal-ganglia", 20, body="kinematic", **{"selector.dopamine": level})
        for level in (0, 0.2)
    )
    assert low.mean_speed.mean() < 0.7 * normal.mean_speed.mean()


def test_the_two_bodies_agree():
    names = ("basal-ganglia", "winner-take-all", "diffusion")
    quick, real = (
        pd.DataFrame(
            [episodes("predator", name, 16, body=body).mean(numeric_only=True) for name in names]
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
