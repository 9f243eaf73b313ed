"""What the built-in scenarios show. The batch stands in for the robot, whose trials it gives."""

import numpy as np
import pandas as pd
import pytest

from bgswitch.analysis import people, stroop
from bgswitch.analysis.trial_measures import coherence_means, trial_measures
from bgswitch.scenarios import load_scenario
from bgswitch.scenarios.cohort import simulate_cohort


def alike(name, participants, settings=None, selector=None):
    """The typical adult, with many seeds."""
    scenario = load_scenario(name, {"differences": {}} | (settings or {}), selector)
    return simulate_cohort(scenario, participants, 0)[0]


def each(trials):
    return pd.DataFrame([trial_measures(own) for _, own in trials.groupby("participant")])


def within_peoples_range(trials):
    trials, others = people.comparable(trials)
    return people.eight_statistics(trials).between(*others.statistics[:, ::2].T)


@pytest.mark.parametrize(
    ("name", "settings"), [("flanker", {}), ("simon", {}), ("stroop", {"tasks": "colour"})]
)
def test_it_lies_within_peoples_range_on_all_eight_statistics(name, settings):
    inside = within_peoples_range(alike(name, 40, {"trials": 90, "practice": 0} | settings))
    assert inside.all(), inside


def test_the_robot_of_the_thesis_does_not():
    assert within_peoples_range(alike("stroop-thesis", 1)).sum() <= 3


@pytest.mark.parametrize("task", ["flanker", "simon"])
def test_peoples_range_is_that_of_their_data(task, shared):
    raw = pd.read_csv(shared / "human" / f"ulrich2015_{task}.txt", sep="\t")
    kinds = raw["Comp"].map({"comp": "congruent", "incomp": "incongruent"})
    table = pd.DataFrame(
        {"rt": raw["RT"] / 1000, "correct": raw["Error"] == 0, "congruency": kinds}
    )
    found = table.groupby(raw.iloc[:, 0]).apply(people.eight_statistics).quantile([0.05, 0.5, 0.95])
    stated = people.PEOPLE[task].statistics
    assert (
        abs(found.to_numpy().T - stated) <= 0.02 * np.ptp(stated, axis=1, keepdims=True) + 0.03
    ).all()


def test_words_interfere_with_inks_more_than_they_help_and_inks_hardly_with_words():
    means = stroop.six_means(alike("stroop", 40, {"trials": 108}))
    assert stroop.interference(means) > stroop.facilitation(means) > 0
    assert abs(stroop.interference(means, "word")) < stroop.interference(means) / 3


def test_times_lengthen_by_degrees_as_dopamine_falls():
    runs = [
        alike("stroop", 12, {"trials": 54, "selector.dopamine": level})
        for level in (0.2, 0.17, 0.14)
    ]
    assert (np.diff([trials["rt"].fillna(2.0).mean() for trials in runs]) > 0.02).all()
    assert runs[2]["rt"].isna().mean() < 0.2


@pytest.mark.parametrize("selector", ["basal-ganglia", "diffusion", "lca"])
def test_it_stops_half_of_the_time_and_fails_when_it_is_fast(selector):
    found = each(alike("stop-signal", 8, selector=selector)).mean(skipna=False)
    assert 0.45 <= found["stopped_share"] <= 0.55
    assert found["failed_stop_rt_s"] < found["go_rt_s"]
    assert 0.18 <= found["ssrt_s"] <= 0.4


@pytest.mark.parametrize("selector", ["basal-ganglia", "diffusion"])
def test_it_mostly_holds_back_on_no_go_trials_and_fails_when_it_is_fast(selector):
    found = each(alike("go-nogo", 4, selector=selector)).mean(skipna=False)
    assert found["go_accuracy"] > 0.7 and 0.5 < found["nogo_accuracy"] < 1
    assert found["false_alarm_rt_s"] < found["go_rt_s"]


def test_a_circuit_without_its_stn_cannot_stop():
    trials = alike("stop-signal", 2, {"trials": 64, "selector.lesion_stn": 1.0})
    assert each(trials)["stopped_share"].mean() < 0.1


def test_clearer_dots_are_answered_better_and_sooner_and_haste_costs_accuracy():
    trials = alike("dots", 60, {"trials": 120})
    means, told = coherence_means(trials), coherence_means(trials, "instruction")
    assert means["accuracy"].is_monotonic_increasing and means["rt"].is_monotonic_decreasing
    assert (told.loc["speed", ["accuracy", "rt"]] < told.loc["accuracy", ["accuracy", "rt"]]).all()


def test_it_learns_the_bandit_twice_and_speeds_up():
    found = each(alike("bandit", 100)).mean()
    assert min(found["better_late_1"], found["better_late_2"]) >= 0.8
    assert (
        found["rt_late_1_s"] < found["rt_early_1_s"]
        and found["rt_late_2_s"] < found["rt_early_2_s"]
    )
    naive = each(alike("bandit", 100, {"selector.learning_rate": 0.0})).mean()
    assert list(naive[["better_late_1", "better_late_2"]]) == pytest.approx([0.5, 0.5], abs=0.04)


def test_what_it_learns_of_three_pairs_carries_over_to_new_ones():
    trials = alike("probabilistic-selection", 40)
    found = each(trials).mean()
    assert found["training_ab"] > found["training_cd"] > found["training_ef"] > 0.5
    assert min(found["choose_a"], found["avoid_b"]) > 0.55
    assert trials["reward"].isna().equals(trials["phase"] == "test")
