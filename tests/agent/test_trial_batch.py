import numpy as np
import pandas as pd
import pytest

from bgswitch.agent.front_ends import FRONT_ENDS, FrontEnd, make_front_end
from bgswitch.agent.trial_batch import Batch, Model, run_trials
from bgswitch.common.errors import InputError, PluginError
from bgswitch.envs.trials import Delays
from bgswitch.envs.trials.flanker import FlankerDesign
from bgswitch.envs.trials.stroop import StroopDesign
from bgswitch.selection import make_selector, selector_names

CONDITION = ["task", "congruency", "soa", "target"]
SELECTORS = [name for name in selector_names() if not make_selector(name).required_channels]


@pytest.mark.parametrize("front_end", ["cohen", "model-1", "model-2"])
@pytest.mark.parametrize("selector", SELECTORS)
def test_every_selector_works_behind_every_front_end(front_end, selector):
    trials = StroopDesign(tasks=("word",), congruencies=("congruent",)).conditions(10)
    table = run_trials(make_front_end(front_end), make_selector(selector), trials, seed=0)
    if (selector, front_end) == ("learned", "model-1"):  # a limit that its page states
        assert (table["outcome"] == "premature").all()
    else:
        assert table["correct"].mean() >= 0.9


def test_a_trial_does_not_depend_on_how_the_batch_is_divided():
    design, front_end = StroopDesign(soas=(-0.3, 0.0, 0.05)), make_front_end("model-1")
    few, many = (run_trials(front_end, None, design.conditions(n)) for n in (1, 70))
    assert (many.groupby(CONDITION)["rt"].nunique() == 1).all()
    pd.testing.assert_series_equal(*(t.groupby(CONDITION)["rt"].first() for t in (few, many)))


def test_the_accumulator_has_the_first_passage_times_of_theory():
    """With a constant lead d, the time is inverse Gaussian: mean 1/v and variance σ²/v³."""
    selector, front_end = make_selector("accumulator"), make_front_end("cohen", tau=0.001)
    trials = StroopDesign(tasks=("colour",), congruencies=("neutral",), trials=70_000).schedule(0)
    rt = run_trials(front_end, selector, trials, dt=0.004, seed=0)["rt"]
    speed = selector.rate * 0.479  # table A1
    assert rt.mean() == pytest.approx(1 / speed, rel=0.01)
    assert rt.std() == pytest.approx(selector.noise / speed**1.5, rel=0.05)


def test_noise_is_seeded_and_differs_between_trials():
    front_end, trials = make_front_end("model-1", noise=1.0), StroopDesign().conditions(10)
    first, again, other = (run_trials(front_end, None, trials, seed=seed) for seed in (1, 1, 2))
    assert first.equals(again) and not first.equals(other)
    assert (first.groupby(CONDITION)["rt"].nunique() > 1).all()


def test_late_and_early_responses_stay_in_the_table():
    design = StroopDesign(soas=(-2.0, 0.0), tasks=("colour",), deadline=0.5)
    table = run_trials(make_front_end("cohen"), None, design.conditions(), design)
    outcome = table.groupby(["soa", "congruency"])["outcome"].first()
    assert outcome[0.0, "incongruent"] == "omission" and outcome[0.0, "neutral"] == "correct"
    assert outcome[-2.0, "incongruent"] == outcome[-2.0, "congruent"] == "premature"
    assert (table["rt"].isna() == (table["outcome"] == "omission")).all()


class Tiring(FrontEnd):
    """Answers rightly, and 1 ms later than in the trial before."""

    carries_over = True

    def start(self, batch, responses):
        return {"delay": np.full(batch, -0.0015)}

    def step(self, state, percept, dt, normal):
        state["delay"] += 0.001 * percept.onset
        return (percept.shown[:, :1] == [0, 1]) * (percept.age[:, :1] > state["delay"][:, None])


def test_what_carries_over_stays_with_its_participant():
    people = [FlankerDesign(trials=n, practice=0).schedule(0, n) for n in (5, 3)]
    trials = pd.concat(people).sort_values("trial", ignore_index=True)
    table = run_trials(Tiring(), make_selector("hysteresis", bonus=0.0), trials, FlankerDesign())
    assert table["correct"].all()
    assert list(table["rt"]) == list(table["trial"] / 1000)


def test_a_front_end_refuses_another_task():
    with pytest.raises(InputError, match="not 'flanker'"):
        run_trials(make_front_end("cohen"), None, FlankerDesign().schedule())


def test_a_call_with_no_seed_draws_a_fresh_one_and_keeps_it():
    front_end, selector = make_front_end("cohen"), make_selector("accumulator")
    trials = StroopDesign().schedule()
    assert trials.equals(StroopDesign().schedule(trials.attrs["seed"]))
    assert not trials.equals(StroopDesign().schedule())
    first, second = (run_trials(front_end, selector, trials) for _ in range(2))
    assert not first["rt"].equals(second["rt"])
    assert first.equals(run_trials(front_end, selector, trials, seed=first.attrs["seed"]))


@pytest.mark.parametrize("in_order", [False, True])
@pytest.mark.parametrize(
    ("name", "key", "values"),
    [
        ("dmc", "drift", (0.3, 0.6)),
        ("model-1", "bias", (-4.0, -4.5)),
        ("cm-network", "cycle", (0.01, 0.02)),
    ],
)
def test_people_with_their_own_parameters_do_what_they_do_alone(name, key, values, in_order):
    task = StroopDesign(trials=6) if name == "model-1" else FlankerDesign(trials=6, practice=0)
    selector, tables = make_selector("diffusion"), [task.schedule(0, n) for n in (1, 2)]
    models = [
        Model(make_front_end(name, noise=0.03, **{key: value}), selector, Delays.of(residual, 0.02))
        for value, residual in zip(values, (0.2, 0.3), strict=True)
    ]
    together = Batch(task, pd.concat(tables)).run(models, [5, 6], in_order=in_order).rt
    alone = [
        Batch(task, table).run(model, seed, in_order=in_order).rt
        for table, model, seed in zip(tables, models, (5, 6), strict=True)
    ]
    np.testing.assert_array_equal(together, np.concatenate(alone))


def test_delays_have_the_moments_that_they_state():
    delays = Delays(seeing=0.05, moving=0.2, sd=0.03, tail=0.2, tail_share=0.25, miss=0.1)
    task = FlankerDesign(trials=40_000, deadline=10.0)
    table = run_trials(make_front_end("dmc"), None, task.schedule(0), task, 0.005, 0, delays)
    added = table["rt"] - table["decision_time"]
    assert added.isna().mean() == pytest.approx(0.1, abs=0.006)
    assert added.mean() == pytest.approx(0.3, abs=0.002)
    assert added.var() == pytest.approx(0.03**2 + 0.25 * 2 * 0.2**2 - 0.05**2, rel=0.06)


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (lambda *_: np.zeros(2), "of shape"),
        (lambda self, state, percept, *_: np.full(percept.age.shape, np.nan), "NaN"),
        (lambda *_: 1 / 0, "raised ZeroDivisionError"),
        (
            lambda self, state, percept, *_: np.random.default_rng().random(percept.age.shape),
            "same seed",
        ),
        (
            lambda self, state, percept, *_: 0.5 * len(percept.age) * (percept.shown == 0),
            "affect another",
        ),
    ],
)
def test_a_faulty_front_end_is_named(step, message):
    with pytest.raises(PluginError, match=f"'Faulty' .*{message}"):
        FRONT_ENDS.check(type("Faulty", (FrontEnd,), {"step": step, "__module__": __name__}))
