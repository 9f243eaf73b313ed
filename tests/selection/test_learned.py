import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from bgswitch.selection import make_selector, simulate
from bgswitch.selection.models.learned import RATES, SIZE


@given(st.integers(0, 1000), st.integers(1, 9))
def test_it_is_the_network_that_its_page_describes(seed, channels):
    rng = np.random.default_rng(seed)
    weights, bids = rng.normal(size=SIZE), rng.random((40, channels))
    direct, onward = weights[:35].reshape(7, 5), weights[35:47].reshape(3, 4)
    pull = -np.expm1(-0.02 * np.array(RATES) * np.exp(weights[47:]))[:, None]
    trace = simulate(make_selector("learned", weights=weights), bids, dt=0.02, seed=0)
    memories, gate = np.zeros((2, channels)), np.zeros(channels)
    for step, salience in enumerate(bids):
        summed = direct @ [salience, gate, *memories, np.ones(channels)]
        *targets, score = summed[4:] + onward @ summed[:4].clip(0)
        memories = memories + pull * (np.clip(targets, -2, 2) - memories)
        gate = 1.0 * (score == score.max()) * (score >= 0)
        assert np.allclose(trace.signals["score"][step], score)
        assert list(trace.gate[step]) == list(gate)
