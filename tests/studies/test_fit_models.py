import numpy as np
import pandas as pd
import pytest

from bgswitch.analysis.sequence import SEQUENCES, sequence_means
from bgswitch.studies.fit import paper
from bgswitch.studies.fit.blocks import folds
from bgswitch.studies.fit.linear import CONFLICT, EXPECTANCY
from bgswitch.studies.fit.network import CONFLICT_NETWORK, EXPECTANCY_NETWORK
from bgswitch.studies.fit.search import minimise
from bgswitch.studies.fit.simulated import schedules
from bgswitch.studies.reproduce.runner import judge


@pytest.mark.parametrize(
    ("model", "repetition", "expected"),
    [
        (CONFLICT, 0.3, [479.0, 578.3, 493.0, 567.7]),
        (CONFLICT, 0.7, [473.2, 582.6, 497.8, 564.1]),
        (EXPECTANCY, 0.3, [486.0, 530.0, 474.0, 550.0]),
        (EXPECTANCY, 0.7, [462.4, 569.3, 497.6, 510.7]),
    ],
)
def test_linear_models_on_long_markov_sequences(model, repetition, expected):
    rng, index = np.random.default_rng(0), np.arange(200_000)
    incongruent = np.cumsum(rng.random(len(index)) > repetition) % 2
    trials = pd.DataFrame({"participant": 1, "block": index // 2000 + 1, "trial": index})
    trials["congruency"] = pd.Categorical.from_codes(incongruent, ["congruent", "incongruent"])
    means = sequence_means(model.simulate(model.figure_4 | {"sigma": 0}, trials, rng))
    found = means.set_index("measure")["mean"][list(SEQUENCES)] * 1000
    np.testing.assert_allclose(found, expected, atol=0.3)


@pytest.mark.parametrize("name", ["flanker-linear", "flanker-networks"])
def test_the_papers_pattern_is_reproduced(name):
    assert judge(name).verdict == "reproduced"


def test_the_cost_is_equation_6():
    trials = pd.DataFrame({"participant": 1, "block": 1, "trial": range(6)})
    trials["congruency"] = [["congruent", "incongruent"][n] for n in (0, 0, 1, 1, 0, 0)]
    trials = trials.assign(rt=[0.5, 0.4, 0.8, 0.625, 0.5, 0.3], correct=[1, 1, 1, 1, 1, 0])
    always_half_a_second = np.ones((3, 1, 1, 6)) * np.reshape([1, 0.5, 0.25], (3, 1, 1, 1))
    cost = paper.Scorer(trials, np.ones((1, 6), bool)).cost(always_half_a_second)
    cells, accuracy, sd = (0.1 / 0.4) ** 2 + (0.3 / 0.8) ** 2 + (0.125 / 0.625) ** 2, 0.2**2, 1
    assert cost.item() == pytest.approx(cells + accuracy + sd)


def test_folds_are_blocks_or_else_runs_of_consecutive_trials():
    assert list(folds(pd.DataFrame({"block": [1, 1, 2, 3, 3]}), 6)) == [0, 0, 1, 2, 2]
    assert list(folds(pd.DataFrame({"block": [1] * 12}), 2)) == [0, 0, 1, 1] * 3


def test_the_search_follows_a_narrow_valley():
    def cost(x):
        return 1000 * (x[..., 0] - x[..., 1]) ** 2 + ((x[..., 1:] - 0.3) ** 2).sum(-1)

    rng = np.random.default_rng(0)
    np.testing.assert_allclose(minimise(cost, rng.random((3, 5)), 16, 100, rng), 0.3, atol=1e-3)


@pytest.mark.parametrize(("model", "rival"), [(CONFLICT, EXPECTANCY), (EXPECTANCY, CONFLICT)])
def test_linear_parameters_and_the_model_are_recovered(model, rival):
    """Without noise: at 50 ms, one session of 240 trials leaves most of them loose."""
    trials = model.simulate(model.figure_4 | {"sigma": 0}, schedules(1), np.random.default_rng(0))
    fit = paper.fit_participant(model, trials)
    for name, truth in model.figure_4.items():
        if name != "sigma":
            tolerance = 0.05 if name == "bias" else 0.15 * truth
            assert fit.parameters[name] == pytest.approx(truth, abs=tolerance)
    assert fit.held_out_cost < paper.fit_participant(rival, trials).held_out_cost


def test_a_network_fit_recovers_the_free_parameters():
    truth = {"cycle": 0.02, "offset": 0.25, "noise": 0.03, "memory": 0.8}
    model = type(EXPECTANCY_NETWORK)(
        EXPECTANCY_NETWORK.kind, {name: EXPECTANCY_NETWORK.ranges[name] for name in truth}
    )
    trials = model.simulate(truth, schedules(1, trials=720, blocks=18), np.random.default_rng(0))
    assert paper.fit_participant(model, trials).parameters == pytest.approx(truth, rel=0.2)


def test_fits_and_the_robots_path_run_the_same_network():
    from bgswitch.agent.trial_batch import run_trials

    trials = schedules(1, blocks=1)
    fitted = CONFLICT_NETWORK.simulate(
        {"noise": 0.0, "offset": 0}, trials, np.random.default_rng(0)
    )
    played = run_trials(CONFLICT_NETWORK.kind(noise=0.0), None, trials)
    np.testing.assert_allclose(fitted["rt"], played["rt"])
    assert fitted["rt"].nunique() > 2
