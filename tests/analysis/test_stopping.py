import numpy as np
import pytest

from bgswitch.analysis.stopping import ssrt

NAN = np.nan


def race(people, trials, rng):
    """The simulation of Verbruggen et al. (2019), in ms: estimates, and the true means."""

    def times(mu, sigma, tau):
        return rng.normal(mu, sigma, (trials, people)) + rng.exponential(tau, (trials, people))

    stop_mu = rng.normal(200, 20, people)
    go, stop = times(rng.normal(500, 50, people), 50, 100), times(stop_mu, 20, 10)
    go[go > 1500], ssd, delay = NAN, np.full(go.shape, NAN), np.full(people, 400.0)
    for trial in range(0, trials, 4):
        ssd[trial], failed = delay, go[trial] < delay + stop[trial]
        go[trial, ~failed], delay = NAN, delay + np.where(failed, -50, 50)
    return np.array([ssrt(*person) for person in zip(go.T, ssd.T, strict=True)]), stop_mu + 10


@pytest.mark.parametrize(("trials", "bias", "r"), [(200, -6.6, 0.69), (800, -6.7, 0.89)])
def test_the_estimate_has_verbruggens_bias_and_reliability(trials, bias, r):
    estimates, truth = race(3000, trials, np.random.default_rng(0))
    kept = np.isfinite(estimates)
    assert (estimates - truth)[kept].mean() == pytest.approx(bias, abs=3)
    assert np.corrcoef(estimates[kept], truth[kept])[0, 1] == pytest.approx(r, abs=0.05)


def test_an_omission_counts_as_the_slowest_response():
    ssd = np.array([NAN] * 5 + [0.1, 0.3])
    assert ssrt(np.array([0.4, 0.5, 0.6, NAN, NAN, NAN, 0.4]), ssd) == pytest.approx(0.6 - 0.2)


@pytest.mark.parametrize("signalled", [(NAN, NAN), (0.3, 0.3), (NAN, 0.6)])
def test_there_is_none_where_the_race_does_not_hold(signalled):
    assert np.isnan(ssrt(np.array([0.4, 0.5, *signalled]), np.array([NAN, NAN, 0.1, 0.2])))


@pytest.mark.parametrize(("stopped", "given"), [(4, False), (5, True), (15, True), (16, False)])
def test_there_is_one_only_from_a_quarter_to_three_quarters_stopped(stopped, given):
    signalled = np.where(np.arange(20) < stopped, NAN, 0.3)
    rt, ssd = np.array([0.4, 0.5, *signalled]), np.array([NAN, NAN, *[0.2] * 20])
    assert np.isfinite(ssrt(rt, ssd)) == given
