"""The contrast circuit without a body. Its values were chosen by these tests."""

import numpy as np
import pytest

from bgswitch.analysis import gates
from bgswitch.selection import make_selector, start

CONTRAST = make_selector("basal-ganglia-contrast")


def clean_share(selector, bids):
    salience = np.zeros((200, 8))
    salience[:, :bids] = np.random.default_rng(bids).uniform(0.4, 0.8, (200, bids))
    gate = start(selector, 8, 200, seed=0).advance(salience, 1000)
    right = salience[range(200), gate.argmax(axis=1)] > salience.max(axis=1) - 0.01
    return (right & (gates.states(gate) == gates.CLEAN)).mean()


@pytest.mark.parametrize("bids", range(2, 9))
def test_it_opens_the_gate_of_the_largest_bid_alone_and_the_published_circuit_does_not(bids):
    assert clean_share(CONTRAST, bids) >= 0.95
    assert clean_share(make_selector("basal-ganglia"), bids) < (0.8 if bids == 2 else 0.3)


@pytest.mark.parametrize("damage", [{"lesion_bid": 1}, {"dopamine": 0}, {"competition": 0}])
def test_it_needs_both_the_stage_and_the_ganglia(damage):
    assert clean_share(CONTRAST.but(**damage), 4) < 0.5


def challenged(selector, incumbents, challengers, seconds):
    salience = np.zeros((len(incumbents), 8))
    salience[:, 0] = incumbents
    switch = start(selector, 8, len(salience), seed=0)
    assert (switch.advance(salience, 2000)[:, 0] >= gates.FULL).all()
    salience[:, 1] = challengers
    gate = switch.advance(salience, round(1000 * seconds))
    return (gate[:, 0] < gates.OFF) & (gate[:, 1] >= gates.FULL)


def test_a_bid_of_one_shuts_any_incumbent_up_to_nine_tenths_in_time():
    incumbents = np.linspace(0.3, 0.9, 25).repeat(4)
    assert challenged(CONTRAST, incumbents, 1, 0.3).all()
    assert not challenged(CONTRAST.but(vl_to_bid=0.15), incumbents, 1, 0.3).all()


def test_the_thalamus_gives_most_of_its_persistence():
    challengers = [0.56, 0.595, 0.63]
    assert list(challenged(CONTRAST, [0.55] * 3, challengers, 2)) == [False, False, True]
    assert list(challenged(CONTRAST.but(vl_to_bid=0), [0.55] * 3, challengers, 2)) == [0, 1, 1]


def test_its_noise_breaks_an_exact_tie():
    def clean(selector):
        gate = start(selector, 4, 100, seed=0).advance([0.6, 0.6, 0, 0], 2000)
        return gates.states(gate) == gates.CLEAN

    assert clean(CONTRAST).all()
    assert not clean(CONTRAST.but(input_noise=0)).any()
