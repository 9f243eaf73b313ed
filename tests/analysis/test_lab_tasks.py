"""Labs' files of stopping, go/no-go and learning, in the ways that they log them. All made up."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bgswitch.analysis.effects import effects
from bgswitch.analysis.effects_figure import figures_of
from bgswitch.analysis.reading import Layout, read_trials
from bgswitch.analysis.reading.doubts import Refusal
from bgswitch.common.errors import InputError
from bgswitch.common.tables import write_csv
from bgswitch.envs.trials import TASKS
from bgswitch.studies.fit import conditions, tasks

NAN = np.nan
STOP = np.arange(48) % 4 == 3
FAILED = np.arange(48) % 8 == 7
SSRT = 0.275  # the median go time of 475 ms, less a delay of 200


def stopping(**columns):
    rt = np.full(48, NAN)
    rt[~STOP], rt[FAILED] = 300 + 10 * (7 * np.arange(36) % 36), [350, 361, 372, 383, 394, 405]
    frame = pd.DataFrame({"rt": rt, "correct": 1 - FAILED, "ssd": np.where(STOP, 200, NAN)})
    return frame.assign(**columns)


def choices(size=80, **columns):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"rt": rng.integers(300, 700, size), "correct": np.arange(size) % 5 > 0})
    return frame.astype(int).assign(**columns)


def means(source, **options):
    found = effects(read_trials(source, Layout(**options)).trials).group
    return dict(
        zip((found["measure"] + " " + found["level"]).str.strip(), found["mean"], strict=True)
    )


def proposal(source, **options):
    with pytest.raises(Refusal) as refused:
        read_trials(source, Layout(**options))
    assert refused.value.yields
    return options | refused.value.options


def between_trials(frame, **cells):
    rows = pd.DataFrame(cells, frame.index + 0.5)
    return pd.concat([frame, rows]).sort_index()


KINDS = np.where(STOP, "STOP", "GO")


@pytest.mark.parametrize(
    "frame",
    [
        stopping(ssd=np.where(STOP, 200, np.inf)),
        stopping(ssd=np.where(STOP, 200, -1)).fillna(-1),
        stopping(ssd=200, kind=np.where(FAILED, "failed stop", KINDS)),
        stopping(ssd=200, kind=np.where(STOP, "signal", "no-signal")),
        stopping(ssd=200, is_stop=STOP, correct=lambda x: x["rt"].notna()),
        stopping(ssd=200, task=KINDS),
        between_trials(stopping(kind=KINDS), kind="NULL", rt=0, correct="n/a").fillna(0),
        stopping(key=np.where(STOP & ~FAILED, "None", "x")).fillna({"rt": 1250}),
    ],
)
def test_stopping_reads_alike_however_it_is_logged(frame):
    found = means(frame)
    assert (found["ssrt_s"], found["stopped_share"]) == (pytest.approx(SSRT), 0.5)
    assert found["go_omission_rate"] == 0


@pytest.mark.parametrize(
    "frame",
    [
        stopping(late=lambda x: x["rt"].where(STOP), rt=lambda x: x["rt"].mask(STOP)),
        stopping(late=lambda x: x["rt"].where(STOP), rt=lambda x: x["rt"].mask(STOP), correct=1),
        stopping(kind=KINDS).rename(columns={"ssd": "tone_delay", "rt": "Zeit"}),
        stopping().fillna({"rt": 1250}),
        between_trials(stopping(kind=KINDS), kind="rest", rt=0),
        between_trials(stopping(event="arrow"), event="rest", rt=0, correct=0),
        pd.concat([stopping(practice_block=1)[:9], stopping(practice_block=0)]),
        pd.concat([stopping()[:9].assign(**{"practice.thisN": range(9)}), stopping()]),
    ],
)
def test_a_doubtful_stopping_file_stops_and_its_proposal_is_right(frame):
    found = means(frame, **proposal(frame))
    assert (found["ssrt_s"], found["stopped_share"]) == (pytest.approx(SSRT), 0.5)


@pytest.mark.parametrize("early", [[-40, -120], [-250, -250]])
def test_a_key_before_the_stimulus_is_a_failed_stop_and_stays_one(early, tmp_path):
    frame = stopping().fillna({"rt": -1})
    frame.loc[[7, 15], "rt"] = early
    trials = read_trials(frame).trials
    write_csv(trials, tmp_path / "trials.csv")
    for found in means(frame), means(tmp_path / "trials.csv"):
        assert (found["ssrt_s"], found["failed_stop_rt_s"]) == pytest.approx((SSRT, 0.3885))
    assert len(conditions.labelled(trials)) == 46


def test_a_run_without_stop_signals_is_all_go_trials():
    assert means(stopping(ssd=200, is_stop=STOP), where="is_stop=False")[
        "go_rt_s"
    ] == pytest.approx(0.475)


def test_people_outside_verbruggens_range_get_no_ssrt_and_are_named():
    rare = stopping(subject="rare", rt=lambda x: x["rt"].mask(STOP & (x.index > 15)), correct=1)
    found = effects(read_trials(pd.concat([stopping(subject="usual"), rare])).trials)
    assert found.group.set_index("measure").loc["ssrt_s", "n"] == 1
    ((name, why),) = found.left_out.to_numpy()
    assert name == "rare" and "83.3%" in why


@pytest.mark.parametrize(
    ("frame", "check"),
    [
        (stopping(rt=lambda x: x["rt"].mask(STOP), correct=1), "no-failed-stops"),
        (stopping(rt=np.arange(48) * 7 % 48 + 400, correct=1), "no-stops"),
        (
            choices(ssd=[200, 200, 250, NAN] * 20, rt=[NAN, 300, NAN, 400] * 20, correct=1),
            "mostly-stops",
        ),
        (choices(rt=lambda x: x["rt"].where(x.index % 2 > 0)), "omissions"),
        (choices(correct=lambda x: 1 - x["correct"]), "mostly-errors"),
        (choices(400, rt=lambda x: x["rt"].where(x["correct"] == 1)), "no-errors"),
        (
            choices(
                late=lambda x: x["rt"].where(x["correct"] == 0),
                rt=lambda x: x["rt"].where(x["correct"] == 1),
            ),
            "no-errors",
        ),
        (choices(key=lambda x: x["correct"].map({1: "x", 0: ""})), "no-errors"),
        (stopping(rt=lambda x: x["rt"].mask(x.index == 7)), "untimed-responses"),
    ],
)
def test_a_reading_that_cannot_be_true_of_its_task_is_a_stop(frame, check):
    with pytest.raises(InputError, match=f"--accept {check}"):
        read_trials(frame, Layout(task="choice"))
    assert len(read_trials(frame, Layout(task="choice", accept=check)).trials) == len(frame)


def test_a_file_of_correct_trials_alone_is_read_with_a_remark():
    notes = read_trials(choices(300, correct=1), Layout(task="choice")).notes
    assert any(note.startswith("no response is an error") for note in notes)


def test_minus_one_beside_one_is_a_response():
    frame = choices(response=lambda x: 2 * x["correct"] - 1, congruency=["con", "inc"] * 40)
    for found in (
        means(frame),
        means(frame.drop(columns="correct"), correct="response", correct_value=1),
    ):
        assert (found["error_rate congruent"], found["omission_rate congruent"]) == (0.2, 0)


def test_screens_under_any_name_are_no_errors():
    frame = choices(screen="arrows")
    frame.loc[::20, ["rt", "screen"]] = [[4000 + 100 * n, "weiter"] for n in range(4)]
    assert proposal(frame, task="choice")["where"] == ("screen!=weiter",)


def test_go_nogo_scores_holding_back_as_correct():
    frame = stopping().drop(columns="ssd").fillna(-1)
    worded = frame.assign(condition=np.where(STOP, "NoGo", "Go"))
    coded = frame.assign(letter=np.where(STOP, "X", "M"))
    half = frame.assign(condition=np.where(STOP, "nogo", "target"))
    for found in (
        means(half, **proposal(half)),
        means(worded),
        means(worded.drop(columns="correct")),
        means(coded, **proposal(coded, task="go-nogo")),
    ):
        assert (found["accuracy"], found["nogo_accuracy"], found["go_accuracy"]) == (0.875, 0.5, 1)
        assert found["d_prime"] == pytest.approx(2.2111, abs=1e-4)  # z(36.5/37) − z(6.5/13)


def test_a_conflict_task_with_stop_trials_is_measured_on_its_go_trials():
    found = means(stopping(congruency=["con"] * 4 + ["inc"] * 44))
    assert (found["error_rate incongruent"], found["ssrt_s"]) == (0, pytest.approx(SSRT))


def test_interleaved_pairs_are_kept_apart():
    frame = choices(90, reward=1, correct=[1, 1, 0, 1, 0, 0] * 15)
    for named, options in (
        (frame.assign(cond=[1, 2, 3] * 30), {}),
        (unnamed := frame.assign(bild=[1, 2, 3] * 30), proposal(unnamed)),
    ):
        found = means(named, **options)
        assert [found[f"better_in_{cue}"] for cue in "123"] == [1, 0.5, 0]
    assert "better_early_1" in means(unnamed, cue="none")
    with pytest.raises(InputError, match="cannot yet learn a value for each --cue"):
        tasks.task_for(read_trials(unnamed, Layout(cue="bild")).trials, None)


def selection_file():
    """In the test, A is always chosen but over B, and B is avoided half of the time."""
    pairs = ["AB", "DC", "EF"] * 8 + ["AC", "DA", "BC", "EB", "BA", "CE"] * 2
    right = [1, 1, 0] * 8 + [1, 1, 1, 0, 0, 1] * 2
    ranked = [sorted(pair, key="ACEFDB".index) for pair in pairs]
    return choices(
        36,
        pair=pairs,
        phase=["training"] * 24 + ["test"] * 12,
        correct=right,
        choice=[two[1 - good] for two, good in zip(ranked, right, strict=True)],
        feedback=[1, 0, 0, 1] * 6 + [NAN] * 12,
    )


@pytest.mark.parametrize(
    ("change", "options"),
    [
        (lambda x: x, {}),
        (lambda x: x.drop(columns="phase"), {"task": "probabilistic-selection"}),
        (lambda x: x.drop(columns=["phase", "correct"]).fillna(0), {}),
        (lambda x: x.assign(phase=[1] * 24 + [2] * 12), {}),
        (
            lambda x: x.assign(left=x["pair"].str[0], right=x["pair"].str[1]).drop(columns="pair"),
            {},
        ),
        (
            lambda x: x.assign(pair=x["pair"].str.translate(str.maketrans("ABCDEF", "123456"))),
            {"reward": "feedback"},
        ),
    ],
)
def test_a_labs_probabilistic_selection_is_analysed_and_can_be_fitted(change, options, tmp_path):
    frame = change(selection_file())
    write_csv(trials := read_trials(frame, Layout(**options)).trials, tmp_path / "trials.csv")
    for found in means(frame, **options), means(tmp_path / "trials.csv"):
        names = "training_ab", "training_ef", "choose_a", "avoid_b"
        assert [found[name] for name in names] == [1, 0, 1, 0.5]
    task = tasks.task_for(trials, None)
    shown = tasks.stimuli(task, conditions.labelled(trials))
    earned = shown["left_pays"].where(trials["correct"] == 1, shown["right_pays"])
    np.testing.assert_equal(earned.to_numpy(), selection_file()["feedback"].to_numpy())
    assert task == TASKS["probabilistic-selection"]() and shown["left"].nunique() == 3


def test_a_stray_label_does_not_turn_probabilistic_selection_into_a_bandit():
    with pytest.raises(InputError, match="'rest' in row 1, which is no pair"):
        means(
            selection_file().assign(pair=lambda x: x["pair"].mask(x.index == 0, "rest")), cue="pair"
        )


def test_each_tasks_figure_is_drawn():
    nogo = stopping(nogo=STOP).drop(columns="ssd")
    for frame, panels in (nogo, 2), (selection_file(), 3), (selection_file()[:24], 2):
        trials = read_trials(frame).trials
        ((_, figure),) = figures_of(effects(trials), {"": trials})
        assert len(figure.axes) == panels


@given(st.sets(st.integers(0, 47), max_size=8), st.sampled_from([0, 0.35]), st.booleans())
def test_every_row_is_accounted_for_once(unwanted, min_rt, skip):
    frame = stopping(kind=KINDS, wanted=[n not in unwanted for n in range(48)])
    frame = between_trials(frame, kind="", wanted=True)
    layout = Layout(where="wanted=True", min_rt=min_rt, skip_after_errors=skip)
    data = read_trials(frame, layout)
    assert list(data.rows["row"]) == list(range(1, 97))
    counts = data.rows["read_as"].value_counts()
    assert counts[~counts.index.str.startswith("left out")].sum() == len(data.trials)
    assert counts.get("left out: does not pass --where", 0) == len(unwanted)
    assert counts["stop, withheld"] == data.trials["rt"].isna().sum()


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        (
            "minus_one_flanker.csv",
            {"correct": "response", "correct_value": "1"},
            {"error_rate congruent": 0.071, "error_rate incongruent": 0.184},
        ),
        ("sub-90_task-stop_events.tsv", {}, {"ssrt_s": 0.1985, "go_omission_rate": 0}),
        ("two_rt_columns.csv", None, {"ssrt_s": 0.2436, "stopped_share": 0.5}),
        ("premature.csv", {}, {"ssrt_s": 0.2764, "stopped_share": 0.375}),
        ("shared_routine.csv", None, {"ssrt_s": 0.2025}),
        ("ssd_inf.csv", {}, {"ssrt_s": 0.2011, "stopped_share": 0.542}),
        ("go_nogo.csv", {}, {"accuracy": 0.925, "nogo_accuracy": 0.7}),
        ("three_pairs.csv", None, {"better_in_ab": 0.95, "better_in_cd": 0.675}),
        ("gorilla_continue.csv", None, {"error_rate congruent": 0.125}),
        ("trials.rda", {}, {"error_rate congruent": 0.292, "error_rate incongruent": 0.125}),
    ],
)
def test_the_shared_cases(shared, name, options, expected):
    """With no options, a file is refused, and read with those that are proposed."""
    path = shared / "cases" / "tasks" / name
    found = means(path, **proposal(path) if options is None else options)
    for measure, value in expected.items():
        assert found[measure] == pytest.approx(value, abs=6e-5 if measure == "ssrt_s" else 6e-4)
