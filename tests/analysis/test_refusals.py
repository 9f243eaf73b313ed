"""One refusal with a command that works, layout files, and who is who. All files are made up."""

import gzip
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import rdata

from bgswitch.analysis.reading import Layout, files, read_trials
from bgswitch.analysis.reading.doubts import Refusal
from bgswitch.analysis.reading.file_names import names_from_files
from bgswitch.common.errors import InputError
from bgswitch.common.tables import read_csv, write_csv
from bgswitch.studies.fit.call import make_request


def session(size=20, **columns):
    rt = np.random.default_rng(0).integers(300, 700, size)
    right = (np.arange(size) % 5 > 0).astype(int)
    kinds = ["con", "inc"] * (size // 2)
    return pd.DataFrame({"congruency": kinds, "correct": right, "rt": rt}).assign(**columns)


@pytest.fixture
def lab(tmp_path, monkeypatch):
    """It needs five options."""
    monkeypatch.chdir(tmp_path)
    frame = session(60, Gruppe=np.repeat([1, 1, 2], 20), Proband=np.repeat(list("aöc"), 20))
    frame["it's; $x"] = (["practice"] * 2 + ["main"] * 18) * 3
    frame["correct"] = frame["correct"].map({1: "ja", 0: "nein"})
    frame.rename(columns={"rt": "Zeit"}).to_csv("my lab.csv", index=False, encoding="cp1252")
    return "my lab.csv"


def test_one_refusal_gives_a_command_that_works_and_its_layout_is_kept(cli, lab):
    status, _, error = cli("analyze", lab, "--max-rt", 2, "--json", "--out", "first")
    assert status == 2 and "5 things" in error and "54 trials of 3 participant(s)" in error
    program, *pasted = shlex.split(error.splitlines()[-1])
    status, out, error = cli(*pasted)
    assert (program, status) == ("bgswitch", 0) and "6  left out: does not pass --where" in error
    assert len(read_csv(Path("first/rows.csv"))) == 60
    assert cli("analyze", lab, "--layout", "first/layout.toml", "--json", "--out", "b")[1] == out
    assert len(read_trials(lab, "first/layout.toml").trials) == 54
    assert Layout.of("first/layout.toml").max_rt == 2


def test_fit_is_refused_in_the_same_way_and_keeps_its_own_options(cli, lab):
    own = ["--selector", "diffusion", "--selector", "lca", "--set", "lapse=0", "--quick"]
    pasted = shlex.split(cli("fit", lab, *own)[2].splitlines()[-1])
    assert pasted[: 3 + len(own)] == ["bgswitch", "fit", lab, *own] and "Proband" in pasted


def test_codes_that_only_the_user_knows_are_left_blank():
    with pytest.raises(Refusal, match=r"fill in each \?.*1 participant.*\n  coding='0=\?,1=\?'"):
        read_trials(session(congruency=[0, 1] * 10))


def test_options_replace_a_layouts_and_repeatable_ones_add_to_it(tmp_path):
    (path := tmp_path / "lab.toml").write_text('rt = 3\nmin-rt = 0.2\nwhere = "a=1"')
    expected = Layout(rt="3", min_rt=0.1, where=["a=1", "b=2"])
    assert Layout.of(path, min_rt=0.1, where="b=2") == expected
    assert make_request("diffusion", (), (), 0, layout=Layout.of(path)).layout.rt == "3"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('participnt = "a"', "Did you mean 'participant'"),
        ('deadline = "1 s"', "deadline must be a number of seconds, not '1 s'"),
        ('no_header = "no"', "true or false"),
        ("rt = [1]", "rt must be text"),
        ("rt =", "line 1|end of document"),
    ],
)
def test_a_bad_layout_is_named(tmp_path, text, message):
    (tmp_path / "lab.toml").write_text(text)
    with pytest.raises(InputError, match=f"lab.toml.*({message})"):
        Layout.of(tmp_path / "lab.toml")


@pytest.mark.parametrize(
    ("pattern", "people"),
    [
        ("Exp1_S{person}Flanker{visit}", 3),
        ("Flanker{visit}S{person}", 3),
        ("day{visit}_{person}", 3),
        ("{name}_s{visit}", 3),
        ("{name}{visit}", 3),
        ("P{person}_2024010{visit}_1{person}{visit}0", 3),
        ("day{visit}/{name}", 3),
        ("{name}/run{visit}", 3),
        ("anna_session{person}{visit}", 1),
        ("{group}_{person}", 6),
        ("arm{visit}_20{visit}{person}", 6),
        ("g{visit}_{visit}0{person}", 6),
    ],
)
def test_the_hint_about_files_names_finds_the_people(pattern, people):
    paths = [
        Path(pattern.format(person=person, name=name, visit=visit, group=group) + ".csv")
        for person, name in enumerate(["anna", "bo", "cy"], 1)
        for visit, group in enumerate(["control", "patient"], 1)
    ]
    with pytest.raises(InputError) as stopped:
        names_from_files(paths, None)
    names = names_from_files(paths, stopped.value.options["participant"])
    assert len(set(names.values())) == people
    assert people == 6 or names[paths[0]] == names[paths[1]]


def test_names_that_differ_in_case_or_zeros_are_one_person():
    data = read_trials(session(subject=np.repeat(["anna", "ANNA", "07", "7"], 5)))
    assert list(data.trials["participant"].unique()) == ["anna", "07"]
    assert "one participant: 'anna', 'ANNA'" in data.notes


def test_a_column_that_never_varies_is_no_rival(tmp_path):
    one = read_trials(session(subject_nr=0, participant=np.repeat(["a", "b"], 10)))
    for name in "ab":
        session(subject_nr=1, participant=name).to_csv(tmp_path / f"{name}.csv", index=False)
    for data in one, read_trials(tmp_path / "*.csv"):
        assert list(data.trials["participant"].unique()) == ["a", "b"]


def test_people_who_are_left_out_or_look_wrong_are_named():
    people = {
        "fine": session(),
        "hasty": session(rt=lambda x: x["rt"].mask(x.index < 8, 150)),
        "absent": session(rt=lambda x: x["rt"].mask(x.index < 6)),
        "guessing": session(correct=[1, 1, 0, 0] * 5),
        "short": session(4),
        "slow": session(rt=lambda x: x["rt"] + 3000),
        "unlabelled": session(congruency=""),
    }
    frame = pd.concat([own.assign(subject=name) for name, own in people.items()])
    assert dict(read_trials(frame, Layout(max_rt=2)).flagged.to_numpy()) == {
        "hasty": "40% of the times are under 200 ms",
        "absent": "30% of the trials that call for a response have none",
        "guessing": "50% of the responses are correct",
        "short": "4 trials, where the median is 20",
        "slow": "no trial is left",
        "unlabelled": "no trial is left",
    }


def test_none_is_a_name_like_any_other(tmp_path):
    table = pd.DataFrame({"behaviour": ["None", "NA", "null"], "end": [1.0, np.nan, 2.0]})
    write_csv(table, tmp_path / "bouts.csv")
    pd.testing.assert_frame_equal(read_csv(tmp_path / "bouts.csv"), table)
    trials = read_trials(session(drug=["None", "dopa"] * 10), Layout(by="drug")).trials
    assert set(trials["drug"]) == {"none", "dopa"}


def test_r_files_read_like_the_table_that_they_hold(tmp_path, monkeypatch):
    frame = session(subject="Zoé", rt=lambda x: x["rt"].mask(x.index == 3))
    frame = frame.astype({"subject": object, "congruency": object}).astype(
        {"congruency": "category"}
    )
    rdata.write_rds(tmp_path / "a.rds", frame, compression="xz")
    rdata.write_rda(tmp_path / "a.RData", {"first": frame, "second": frame[:4], "n": 3})
    expected = read_trials(frame).trials
    for name, sheet in ("a.rds", None), ("a.RData", "first"):
        found = read_trials(tmp_path / name, Layout(sheet=sheet)).trials
        pd.testing.assert_frame_equal(found, expected)
    with pytest.raises(InputError, match=r"'first', 'second'.*--sheet"):
        read_trials(tmp_path / "a.RData")
    monkeypatch.setattr(files, "MAX_BYTES", 2000)
    (tmp_path / "big.rda").write_bytes(gzip.compress(bytes(3000)))
    with pytest.raises(InputError, match="2,000 bytes when unpacked"):
        read_trials(tmp_path / "big.rda")
