from itertools import combinations

import numpy as np
import pytest

from bgswitch.common.errors import InputError
from bgswitch.selection import (
    BasalGanglia,
    check_selector,
    make_selector,
    reaction_times,
    selector_names,
    simulate,
    start,
)

CALLS = {
    "reaction_times": lambda selector, bids: reaction_times(selector, bids),
    "simulate": lambda selector, bids: simulate(selector, [[0, 0]] * 5 + [bids] * 30),
    "advance": lambda selector, bids: start(selector, 2).advance(bids),
    "one lane": lambda selector, bids: start([selector.but(gain=0), selector], 2).race(bids),
}


class Narrow(BasalGanglia):
    salience_range = (0.18, 0.5)


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
@pytest.mark.parametrize(
    ("selector", "most"), [(BasalGanglia(), 1), (BasalGanglia(gain=2), 0.5), (Narrow(), 0.5)]
)
def test_a_salience_above_the_working_range_is_refused_unless_allowed(call, selector, most):
    call(selector, [most, 0.1])
    with pytest.raises(InputError, match=r"above the working range.*allow_saturation=true"):
        call(selector, [0.1, 1.01 * most])
    call(selector.but(allow_saturation=True), [0.1, 10])


def test_in_saturation_the_weaker_channel_wins():
    selector = BasalGanglia(selected_at=0.5, allow_saturation=True)
    assert reaction_times(selector, [10, 1], seed=0)["choice"][0] == 1


@pytest.mark.parametrize("channels", [2, 5])
@pytest.mark.parametrize("name", [x for x in selector_names() if make_selector(x).stimulable])
def test_with_defaults_no_circuit_opens_the_weaker_gate_wider(name, channels):
    pairs = np.array(list(combinations(np.linspace(1, 0, 21), 2)))
    bids = np.pad(pairs, ((0, 0), (0, channels - 2)))
    gate = start(make_selector(name), channels, len(bids), seed=0).advance(bids, 2000)
    assert (gate[:, 1] < gate[:, 0] + 0.02).all()


def test_noise_may_pass_the_range():
    noisy = np.random.default_rng(0).normal([0.6, 0.1], 1, (2000, 2))
    assert simulate(BasalGanglia(), noisy).gate[:, 0].mean() > 0.5
    assert start(BasalGanglia(), 2, noisy=True).race([3, 0], 500)


def test_a_new_gain_is_held_to_the_range_too():
    switch, bids = start(BasalGanglia(), 2), np.array([[0.8, 0.0]])
    switch.retune(BasalGanglia(gain=2))
    with pytest.raises(InputError, match=r"selector\.gain = 2"):
        switch.stepper(bids)()


def test_other_selectors_have_no_such_range():
    assert start(make_selector("hysteresis"), 2).advance([1e300, 1]).tolist() == [[1, 0]]


def test_a_circuit_with_a_narrow_range_is_checked_within_it():
    assert "shapes" in check_selector(Narrow)
