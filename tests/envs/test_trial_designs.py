import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bgswitch.common.errors import InputError, PluginError
from bgswitch.envs.trials import TASKS
from bgswitch.envs.trials.design import runs_of_two
from bgswitch.envs.trials.flanker import FlankerDesign
from bgswitch.envs.trials.stroop import StroopDesign
from bgswitch.envs.trials.timeline import Timeline
from bgswitch.scenarios import load_scenario

seeds = st.integers(0, 2**32)


@given(st.integers(2, 4), st.integers(1, 4), seeds)
def test_every_stroop_condition_meets_every_target_equally_often(colours, soas, seed):
    count = 2 * 3 * soas * colours
    design = StroopDesign(colours=colours, soas=tuple(np.arange(soas) / 10), trials=count)
    trials = design.schedule(seed)
    cells = trials.groupby(["task", "congruency", "soa", "target"]).size()
    assert len(cells) == count
    assert (trials.groupby("block")["task"].nunique() == 1).all()
    kinds = trials["congruency"]
    assert ((trials["distractor"] == trials["target"]) == (kinds == "congruent")).all()
    assert (trials["distractor"].isna() == (kinds == "neutral")).all()


@given(st.integers(1, 200), st.integers(0, 9), seeds)
def test_any_number_of_trials_is_honoured(trials, practice, seed):
    for design in StroopDesign, FlankerDesign:
        table = design(trials=trials, practice=practice).schedule(seed)
        assert list(table["trial"]) == [*range(1, practice + 1), *range(1, trials + 1)]
        assert (table["block"] == 0).sum() == practice


def test_experiment_1_shows_its_twelve_stimuli_twice_in_each_of_eight_blocks():
    trials = load_scenario("stroop-manual").schedule()
    counts = trials.groupby(["block", "target", "distractor"], dropna=False).size()
    assert len(counts) == 8 * 12 and set(counts) == {2}


@given(st.integers(2, 101), st.floats(0, 1), seeds)
def test_a_sequence_meets_both_proportions_as_nearly_as_it_can(length, share, seed):
    sequence = runs_of_two(length, share, np.random.default_rng(seed))
    assert len(sequence) == length and abs(sequence.sum() - length / 2) <= 0.5
    repeats, wanted = (sequence[1:] == sequence[:-1]).sum(), share * (length - 1)
    assert abs(repeats - min(wanted, length - 2)) <= 0.5


def test_the_flanker_design_is_the_papers():
    for participant, order in (1, [0.3, 0.7]), (2, [0.7, 0.3]):
        blocks = FlankerDesign().schedule(0, participant).groupby("block")
        assert list(blocks.size()) == [20] + [40] * 6
        assert list(blocks["repetition"].first()) == [0.5, *np.repeat(order, 3)]
        assert set(blocks["target"].agg(lambda side: (side == "left").mean())) == {0.5}


def test_a_seed_fixes_the_order():
    for design in StroopDesign(), FlankerDesign():
        pd.testing.assert_frame_equal(design.schedule(1), design.schedule(1))
        assert not design.schedule(1).equals(design.schedule(2))


@pytest.mark.parametrize("bad", [{"colours": 5}, {"soas": []}, {"tasks": ["color"]}, {"trials": 0}])
def test_a_bad_design_names_its_key(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        StroopDesign.parse(bad)


def test_a_list_of_one_needs_no_brackets():
    scenario = load_scenario(
        "stroop-manual", ["modes=manual", "soas=-0.4", "agent.lesions=phonemes"]
    )
    assert (scenario.modes, scenario.soas) == (("manual",), (-0.4,))
    assert scenario.agent.make_front_end().lesions == ("phonemes",)


def test_stroop_participants_take_tasks_and_modes_in_every_order():
    design = StroopDesign(modes=("vocal", "manual"))
    firsts = {tuple(design.schedule(0, n).iloc[0][["task", "mode"]]) for n in range(1, 5)}
    assert len(firsts) == 4


@given(st.integers(1, 24), st.sampled_from([("stroop-thesis", 96), ("stroop-soa", 108)]), seeds)
def test_short_blocks_still_show_every_condition_equally_often(rounds, which, seed):
    name, count = which
    counts = (
        load_scenario(name, {"rounds": rounds})
        .schedule(seed)
        .groupby(["task", "congruency", "soa"])
        .size()
    )
    assert len(counts) == (54 if "soa" in name else 6)
    assert counts.sum() == count and (counts.groupby("task").agg(np.ptp) <= 1).all()


def test_too_few_trials_do_not_always_drop_the_same_conditions():
    design = StroopDesign(trials=4)
    assert {kind for seed in range(9) for kind in design.schedule(seed)["congruency"]} == set(
        design.congruencies
    )


def test_the_flanker_task_takes_neutral_trials_and_soas():
    design = FlankerDesign(
        congruencies=("neutral", "incongruent"), soas=(-0.1, 0.1), trials=80, practice=0
    )
    assert list(design.schedule(0).groupby(["congruency", "soa"]).size()) == [20] * 4


@pytest.mark.parametrize("name", TASKS.names())
def test_every_task_conforms(name):
    TASKS.check(TASKS[name])


@pytest.mark.parametrize(
    ("method", "message"),
    [
        ({"draw": lambda *_: None}, "draws nothing"),
        ({"periods": lambda self, trial: self.foreperiods()}, "named 'stimulus'"),
        (
            {"block": lambda self, size, rng: {"target": ["left"], "ssd": [np.nan]}},
            "were asked for",
        ),
    ],
)
def test_a_faulty_task_is_named(method, message):
    faulty = type("Faulty", (TASKS["stop-signal"],), {**method, "__module__": __name__})
    with pytest.raises(PluginError, match=f"'Faulty' .*{message}"):
        TASKS.check(faulty)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"factors": ("target",)}, r"reads 'ssd' of a trial, which is not among its factors"),
        ({"answer": lambda self, trial: trial.side}, r"reads 'side'.*Add it to `factors`"),
        ({"rewards": lambda self, trials, right: trials["pay"]}, r"read 'pay'.*only the columns"),
    ],
)
def test_a_task_that_reads_a_missing_factor_is_told_so(change, message):
    task = type("Faulty", (TASKS["stop-signal"],), {**change, "__module__": __name__})()
    trials = task.schedule(0)
    with pytest.raises(PluginError, match=message):
        Timeline(task, trials).rewards(trials)
