import numpy as np
import pytest

from bgswitch.agent.front_ends.flanker import ConflictMonitoring, Expectancy
from bgswitch.agent.front_ends.flanker_network import UNITS, run_trial
from bgswitch.agent.trial_batch import run_trials
from bgswitch.common.noise import streams
from bgswitch.envs.trials.design import trial_table
from bgswitch.envs.trials.flanker import FlankerDesign
from bgswitch.envs.trials.stimulus import DIRECTIONS, TASKS

QUIET = dict(ConflictMonitoring(noise=0.0))


def by_the_book(control, cycles):
    """An incongruent trial by one weight matrix: stimuli, responses, then attention."""
    weights = np.zeros((UNITS, UNITS))
    for layer, inhibition in ((slice(0, 6), -0.24), (slice(6, 8), -0.36), (slice(8, 11), -0.12)):
        weights[layer, layer] = inhibition
    np.fill_diagonal(weights, 0)
    for unit in range(6):
        weights[6 + unit % 2, unit] = 0.12
        weights[unit, 8 + unit // 2] = weights[8 + unit // 2, unit] = 0.16
    flank = 0.15 * (3 - control) / 2
    external = np.array([0] * 6 + [0.03] * 2 + [flank, 0.15 * control, flank])
    a, history = np.zeros(UNITS), []
    for cycle in range(3 + cycles):
        external[[1, 2, 5]] = 0.15 * (cycle >= 3)
        net = 0.4 * external + weights @ a.clip(0)
        a = a + np.where(net > 0, 1 - a, a + 0.2) * net - 0.1 * (a + 0.1)
        history.append(a)
    return np.array(history)


@pytest.mark.parametrize("control", [1.5, 2.5])
def test_the_kernel_follows_the_equations(control):
    trace, expected = np.zeros((1, 41, UNITS), np.float32), by_the_book(control, 40)
    outcome = run_trial(QUIET, np.array([[control]]), np.array([[0, 1]]), streams(0, 1), 40, trace)
    np.testing.assert_allclose(trace[0], expected[2:], atol=1e-5)
    cycles = np.argmax(expected[:, 6:8].max(1) >= 0.18) - 2
    energy = expected[: 3 + max(20, cycles), 6:8].clip(0).prod(1).sum()
    assert outcome.cycles[0, 0] == cycles
    assert outcome.energy[0, 0] == pytest.approx(energy, rel=1e-4)


def test_variants_give_what_each_gives_alone():
    control, shown = np.linspace(1, 3, 40)[None], np.array([[0, 1]])
    p = dict(ConflictMonitoring())
    together = np.array(run_trial(p, control, shown, streams(3, 1), 80))
    alone = [run_trial(p, control[:, [n]], shown, streams(3, 1), 80) for n in range(40)]
    np.testing.assert_array_equal(together, np.concatenate(alone, -1))


def times(network, flankers):
    trials = trial_table(DIRECTIONS, TASKS.index("flanker"), 0, flankers)
    return run_trials(network, None, trials, FlankerDesign())["rt"].to_numpy()


def test_its_own_selector_decides_when_the_network_reaches_its_threshold():
    cycles = run_trial(QUIET, np.array([[2.0]]), np.array([[0, 1]]), streams(0, 1), 80).cycles
    assert times(ConflictMonitoring(noise=0.0), [1])[0] == pytest.approx(0.01 * cycles[0, 0])


def test_alternation_separates_the_two_kinds_of_control():
    """After many alternations, a second incongruent trial surprises only the one who expects."""
    flankers = [0, 1] * 8 + [1]
    monitoring, expecting = (
        times(k(noise=0.0), flankers) for k in (ConflictMonitoring, Expectancy)
    )
    assert monitoring[-1] <= monitoring[-2]
    assert expecting[-1] > expecting[-2]
