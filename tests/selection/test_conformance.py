import copy
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from bgswitch.common.errors import InputError
from bgswitch.selection import (
    Accumulating,
    check_selector,
    make_selector,
    reaction_times,
    selector_names,
    simulate,
    start,
)
from bgswitch.selection.conformance import CHECKS

SELECTORS = {name: each for name in selector_names() if (each := make_selector(name)).symmetric}
SELECTORS |= {
    f"{name} keep": selector.but(after_choice="keep")
    for name, selector in SELECTORS.items()
    if isinstance(selector, Accumulating)
}
SELECTORS["noisy basal-ganglia"] = make_selector("basal-ganglia", noise=0.05, input_noise=0.1)
each_selector = pytest.mark.parametrize("selector", SELECTORS.values(), ids=SELECTORS)


@each_selector
@pytest.mark.parametrize("check", CHECKS)
def test_conformance(selector, check):
    assert CHECKS[check](selector) == ""


@pytest.mark.parametrize("name", ["priority", "state-machine"])
def test_asymmetric_selectors_pass_the_other_checks(name):
    assert set(CHECKS) - set(check_selector(make_selector(name))) == {"no favourite channel"}


@each_selector
@given(arrays(float, (4, 3), elements=st.floats(-2, 5)))
def test_any_saliences_give_valid_gates(selector, levels):
    selector = selector.but(allow_saturation=True) if selector.stimulable else selector
    trace = simulate(selector, np.repeat(levels, 5, axis=0), dt=0.02, seed=0)
    assert ((trace.gate >= 0) & (trace.gate <= 1)).all()
    chosen = trace.selected >= 0
    assert (trace.gate[chosen, trace.selected[chosen]] == 1).all()


@each_selector
def test_a_large_batch_in_blocks_equals_one_lane_step_by_step(selector):
    salience = np.random.default_rng(0).random((150, 4))
    batch = start(selector, 4, 150, seed=range(150))
    batch.advance(salience, 400)
    for lane in 0, 70, 149:
        alone = simulate(selector, np.tile(salience[lane], (400, 1)), seed=lane)
        assert (alone.gate[-1] == batch.gate[lane]).all()


@each_selector
def test_a_race_ends_where_a_simulation_first_selects(selector):
    salience = [0.9, 0.2, 0]
    race = start(selector, 3, seed=4)
    while not race.race(salience, 7):
        pass
    trace = simulate(selector, np.tile(salience, (2000, 1)), seed=4)
    first = np.flatnonzero(trace.selected >= 0)[0]
    assert race.choice[0] == trace.selected[first]
    assert race.decision_time[0] == pytest.approx(trace.time[first])


@each_selector
def test_a_large_race_gives_each_lane_what_it_gets_alone(selector):
    """Lanes stop, are moved and are gathered again, among neighbours with other parameters."""
    rng, lanes = np.random.default_rng(0), 600
    salience, limit = 0.6 * rng.random((9, lanes, 3)), rng.integers(0, 1000, lanes)
    quiet = selector.but(**{key: 0.0 for key in ("noise", "input_noise") if key in dict(selector)})
    selectors = [
        (selector, quiet, selector.but(gain=selector.gain / 3))[i % 3] for i in range(lanes)
    ]
    batch = start(selectors, 3, seed=range(lanes))
    batch.race(salience, 100, responses=2, limit=limit)
    for lane in range(0, lanes, 23):
        alone = start(selectors[lane], 3, seed=lane)
        for row in np.repeat(salience[:, lane], 100, axis=0)[: limit[lane]]:
            if alone.race(row, responses=2):
                break
        assert batch.choice[lane] == alone.choice[0]
        np.testing.assert_array_equal(batch.decision_time[lane], alone.decision_time[0])
        assert (batch.snapshot()[lane] == alone.snapshot()[0]).all()


@each_selector
def test_a_selection_that_is_held_wins_the_next_race_at_once(selector):
    switch = start(selector, 2, seed=0)
    switch.advance([1, 0], 2000)
    switch.race([1, 0], 500)
    assert (switch.choice[0], switch.decision_time[0]) == (0, 0.001)


@each_selector
@pytest.mark.parametrize("duplicate", [copy.copy, lambda each: pickle.loads(pickle.dumps(each))])
def test_a_copy_goes_on_alone_and_alike(selector, duplicate):
    switch = start(selector.but(learning_rate=0.2), 2, batch=3, seed=0)
    switch.advance([0.3, 0.8], 40)
    switch.learn(0, 1)
    twin, before = duplicate(switch), switch.snapshot().copy()
    twin.advance([0.9, 0.1], 900)
    assert (twin.selected == 0).any()
    assert (switch.snapshot() == before).all()
    assert (switch.advance([0.9, 0.1], 900) == twin.gate).all()
    assert (switch.snapshot() == twin.snapshot()).all()


@each_selector
def test_channels_past_the_declared_range_are_refused(selector):
    with pytest.raises(InputError, match="number of channels"):
        reaction_times(selector, np.zeros(selector.channel_range[1] + 1))


@each_selector
def test_every_number_is_bounded_and_has_a_source(selector):
    for name, value in selector:
        if isinstance(value, float):
            low, high = selector.bounds(name)
            assert selector.notes(name)["source"] in ("published", "chosen")
            first, last = selector.tuning_ranges().get(name, (low, high))
            assert low <= first < last <= high
