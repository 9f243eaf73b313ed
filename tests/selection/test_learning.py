import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bgswitch.common.errors import InputError
from bgswitch.selection import find_selector, make_selector, start


def taught(name, *outcomes, **parameters):
    switch = start(make_selector(name, **parameters), 2, seed=0)
    switch.expect_rewards(0, 1)
    for choice, reward in outcomes:
        switch.learn(choice, reward)
    return switch


def test_a_circuit_follows_opal():
    value, go, no_go = 0.5, 1, 1
    rewards = [1, 0, 0, 1, 1]
    for reward in rewards:
        error = (reward - value) * (0.25 if reward > value else 2)
        value, go, no_go = value + 0.1 * error, go * (1 + 0.3 * error), no_go * (1 - 0.3 * error)
    outcomes = [(1, reward) for reward in rewards]
    switch = taught("basal-ganglia-2001", *outcomes, learning_rate=0.3, burst_gain=0.25, dip_gain=2)
    switch.advance([0.5, 0.5], 1000)
    expected = {
        "value": [0.5, value],
        "prediction_error": [0, error],
        "d1_weight": [1, go],
        "d2_weight": [1, no_go],
        "d1": [0.4, 0.6 * go - 0.2],
        "d2": [0.2, 0.4 * no_go - 0.2],
    }
    for name, values in expected.items():
        assert switch.signals()[name][0] == pytest.approx(values, abs=1e-5), name


def test_each_outcome_undoes_a_share_of_what_the_other_channels_learned():
    signals = taught("lca", (0, 1), (1, 0), (1, 0), learning_rate=0.5, forgetting=0.1).signals()
    assert signals["value"][0] == pytest.approx([0.5 + 0.25 * 0.9**2, 0.125])


def test_learning_can_be_switched_on_and_off_during_a_run():
    switch = taught("basal-ganglia-2001")
    for rate in 0.5, 0:
        switch.retune(switch.selector.but(learning_rate=rate))
        switch.learn(0, 1)
    switch.advance([0.5, 0.5], 1000)
    assert switch.signals()["d1"][0] == pytest.approx([0.6 * 1.25 - 0.2, 0.4], abs=1e-5)


def test_weights_stay_within_their_limit():
    signals = taught("contracting", *[(0, 50)] * 9, learning_rate=1, weight_limit=3).signals()
    assert (signals["d1_weight"][0, 0], signals["d2_weight"][0, 0]) == (3, 1 / 3)


def test_the_delta_rule_scales_the_drift_of_a_diffusion():
    switch = taught("diffusion", (0, 1), (0, 1), learning_rate=0.5, noise=0, gain=1)
    assert switch.signals()["value"][0].tolist() == [0.875, 0.5]
    switch.race([1, 1], 5000)
    assert switch.decision_time[0] == pytest.approx(1 / (2 * 0.375), abs=0.0011)


@pytest.mark.parametrize("name", ["basal-ganglia", "lca", "Sticky"])
def test_what_was_learned_survives_clearing_and_stays_in_its_lane(plugin, name):
    selector = find_selector(plugin(name) if name == "Sticky" else name).but(learning_rate=0.5)
    switch = start(selector.but(noise=0) if name == "lca" else selector, 2, batch=4, seed=0)
    switch.expect_rewards(0, 1)
    switch.learn([0, 1, -1, 1], [1, 1, 1, np.nan])
    switch.clear()
    assert switch.signals()["value"][2:].tolist() == [[0.5, 0.5]] * 2
    switch.race([0.5, 0.5], 2000)
    assert switch.choice[:2].tolist() == [0, 1]


@pytest.mark.parametrize("name", ["basal-ganglia", "diffusion"])
def test_without_a_learning_rate_outcomes_change_nothing(name):
    told, spared = taught(name, (0, 1), (1, 0)), taught(name)
    assert (told.advance([0.5, 0.45], 500) == spared.advance([0.5, 0.45], 500)).all()
    assert (told.snapshot() == spared.snapshot()).all()


@pytest.mark.parametrize("rule", ["dopamine", "delta"])
@pytest.mark.parametrize(("rate", "low", "high"), [(0.1, 0.8, 1), (0, 0.4, 0.6)])
def test_a_circuit_learns_a_bandit(rule, rate, low, high):
    selector = make_selector("basal-ganglia", learning_rate=rate, learning_rule=rule, input_noise=1)
    switch, rng = start(selector, 2, batch=300, seed=0), np.random.default_rng(0)
    for _ in range(40):
        switch.clear()
        switch.race([0.6, 0.6], 1500)
        switch.learn(switch.choice, rng.random(300) < np.where(switch.choice == 0, 0.8, 0.2))
    assert low < (switch.choice == 0).sum() / (switch.choice >= 0).sum() <= high


def heard(name, outcomes, **parameters):
    """With no word of the rewards' range."""
    switch = start(make_selector(name, **{"learning_rate": 0.3} | parameters), 2, seed=0)
    for choice, reward in outcomes:
        switch.learn(choice, reward)
    return switch


OUTCOMES = st.lists(st.tuples(st.integers(0, 1), st.integers(0, 4)), max_size=20)


@pytest.mark.parametrize("name", ["basal-ganglia", "diffusion"])
@given(OUTCOMES, st.sampled_from([0.01, 1, 100]), st.sampled_from([-1000, -1, 0, 7]))
def test_the_unit_and_offset_of_rewards_do_not_matter(name, outcomes, unit, offset):
    plain = heard(name, outcomes).signals()
    other = heard(name, [(choice, unit * reward + offset) for choice, reward in outcomes]).signals()
    for signal, values in plain.items():
        assert other[signal] == pytest.approx(values, abs=1e-8), signal


@pytest.mark.parametrize("name", ["basal-ganglia", "diffusion"])
@pytest.mark.parametrize("first", [0, 1])
def test_outcomes_before_the_first_unlike_one_count_as_if_the_range_had_been_known(name, first):
    outcomes = [*[(0, first), (1, first)] * 4, (0, 1 - first)]
    parameters = {"learning_rate": 0.3, "forgetting": 0.1, "dip_gain": 0.5}
    found, told = heard(name, outcomes, **parameters), taught(name, *outcomes, **parameters)
    assert (found.snapshot() == told.snapshot()).all()


def test_a_reward_that_never_varies_teaches_nothing_at_first_and_then_to_try_another():
    assert heard("hysteresis", [(0, 3)] * 5).advance([0.6, 0.5]).tolist() == [[1, 0]]
    assert heard("hysteresis", [(0, 3)] * 6).advance([0.6, 0.5]).tolist() == [[0, 1]]


@pytest.mark.parametrize("noisy", [False, True])
@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("basal-ganglia", {}),
        ("basal-ganglia", {"learning_rule": "delta"}),
        ("contracting", {"weight_limit": 10}),
        ("hysteresis", {}),
        ("threshold", {}),
    ],
)
def test_a_lone_bid_is_selected_however_it_was_punished(name, parameters, noisy):
    switch = start(make_selector(name, learning_rate=1, **parameters), 3, 2, seed=0, noisy=noisy)
    switch.learn(2, 0)
    for _ in range(30):
        switch.learn(0, -1)
        switch.learn([1, -1], -1)
    switch.race([0.6, 0, 0], 3000)
    assert switch.choice.tolist() == [0, 0]


def test_a_weighted_salience_stays_in_the_working_range():
    outcomes = [(0, 1), (1, 0.8)] * 3
    switch = taught("basal-ganglia", *outcomes, learning_rate=1, learning_rule="delta")
    gate = switch.advance([0.8, 0.6], 2000)[0]  # weighted, they would be 1.6 and 0.96
    assert gate[0] == 1 > gate[1]


def test_rows_in_one_call_are_weighted_as_one_by_one():
    rows, current = np.random.default_rng(0).random((4, 1, 2)), np.arange(4)[:, None] / 10
    whole, parts = (taught("basal-ganglia", (0, 0), (0, 0), learning_rate=0.5) for _ in range(2))
    whole.advance(rows, 50, limit=120, current={"stn": current})
    for row, steps, level in zip(rows, [50, 50, 20, 0], current, strict=True):
        parts.advance(row, steps, current={"stn": level})
    assert (whole.snapshot() == parts.snapshot()).all()


def test_an_initial_value_in_the_rewards_own_unit_is_refused():
    with pytest.raises(InputError, match=r"initial_value.* from 0 to 1, not 50"):
        heard("lca", [], initial_value=50)


@pytest.mark.parametrize(
    ("choice", "reward", "message"),
    [(2, 1, "from -1 to 1"), (0.5, 1, "whole"), (0, np.inf, "finite"), (0, [1, 2], "one number")],
)
def test_bad_outcomes(choice, reward, message):
    with pytest.raises(InputError, match=message):
        taught("lca", (choice, reward), learning_rate=0.1)
