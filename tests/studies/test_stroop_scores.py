import numpy as np

from bgswitch.selection import Selector, make_selector
from bgswitch.studies.stroop_scores import stroop_scores


class Mute(Selector):
    max_dt = 1.0

    def step(self, state, salience, dt, rng):
        return np.zeros_like(salience)


def test_a_deterministic_selector_has_one_replicate():
    scores = stroop_scores(make_selector("basal-ganglia"), 0, quick=True)
    assert {len(values) for values in scores.values()} == {1}
    assert scores["six_condition_r"][0] > 0.98 and scores["long_soa_wrong"][0] == 0


def test_a_noisy_selector_has_independent_replicates():
    scores = stroop_scores(make_selector("diffusion"), 0, quick=True)
    assert len(set(scores["six_condition_r"])) == 3
    assert scores["long_soa_wrong"].min() > 0.5


def test_a_plug_in_that_never_answers_is_not_taken_for_a_good_one():
    scores = stroop_scores(Mute(), 0, quick=True)
    assert np.isnan(scores["six_condition_r"]).all()
    assert scores["six_condition_omissions"] == [1]
