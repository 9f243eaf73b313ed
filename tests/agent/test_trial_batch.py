import numpy as np
import pandas as pd
import pytest

from bgswitch.agent.front_ends import FrontEnd, Pathways, make_front_end
from bgswitch.agent.trial_batch import run_trials
from bgswitch.common.errors import InputError
from bgswitch.envs.trials.flanker import FlankerDesign
from bgswitch.envs.trials.stroop import StroopDesign
from bgswitch.selection import make_selector, selector_names

CONDITION = ["task", "congruency", "soa", "target"]


@pytest.mark.parametrize("front_end", ["cohen", "model-1", "model-2"])
@pytest.mark.parametrize("selector", selector_names())
def test_every_selector_works_behind_every_front_end(front_end, selector):
    trials = StroopDesign(tasks=("word",), congruencies=("congruent",)).conditions(10)
    table = run_trials(make_front_end(front_end), make_selector(selector), trials)
    assert table["correct"].mean() >= 0.9


def test_a_trial_does_not_depend_on_how_the_batch_is_divided():
    design, front_end = StroopDesign(soas=(-0.3, 0.0, 0.05)), make_front_end("model-1")
    few, many = (run_trials(front_end, None, design.conditions(n)) for n in (1, 70))
    assert (many.groupby(CONDITION)["rt"].nunique() == 1).all()
    pd.testing.assert_series_equal(*(t.groupby(CONDITION)["rt"].first() for t in (few, many)))


def test_the_accumulator_has_the_first_passage_times_of_theory():
    """With a constant lead d, the time is inverse Gaussian: mean 1/v and variance σ²/v³."""
    selector, front_end = make_selector("accumulator"), make_front_end("cohen", tau=0.001)
    trials = StroopDesign(tasks=("colour",), congruencies=("neutral",), trials=70_000).schedule()
    rt = run_trials(front_end, selector, trials, dt=0.004)["rt"]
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

    name, tasks, carries_over = "tiring", ("flanker",), True

    def start(self, responses, batch, dt, seed, *purpose):
        return TiringPathways(batch)


class TiringPathways(Pathways):
    def __init__(self, batch):
        super().__init__(batch)
        self.delay, self.steps = np.zeros(batch), np.zeros(batch)

    def begin(self, lanes):
        self.steps[lanes] = 0

    def run(self, percept, salience):
        for row in salience:
            self.steps += 1
            row[:, :2] = (percept.shown[:, :1] == [0, 1]) * (self.steps > self.delay)[:, None]

    def end(self, lanes, decided_after):
        self.delay[lanes] = (1000 * decided_after[lanes]).round()

    def signals(self):
        return {}


def test_what_carries_over_stays_with_its_participant():
    people = [FlankerDesign(trials=n, practice=0).schedule(0, n) for n in (5, 3)]
    trials = pd.concat(people).sort_values("trial", ignore_index=True)
    table = run_trials(Tiring(), make_selector("hysteresis", bonus=0.0), trials, FlankerDesign())
    assert table["correct"].all()
    assert list(table["rt"]) == list(table["trial"] / 1000)


def test_a_front_end_refuses_another_task():
    with pytest.raises(InputError, match="not 'flanker'"):
        run_trials(make_front_end("cohen"), None, FlankerDesign().schedule())
