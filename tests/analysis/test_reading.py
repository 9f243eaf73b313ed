import gzip
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bgswitch.analysis.effects import effects, pooled
from bgswitch.analysis.reading import Layout, files, read_trials
from bgswitch.analysis.sequence import sequence_codes
from bgswitch.common.errors import InputError
from bgswitch.common.tables import write_csv

CLEAN = """subject,block,congruency,rt,correct
Zoé,1,congruent,400.5,1
Zoé,1,incongruent,1500.25,1
Zoé,1,incongruent,450,0
Zoé,2,congruent,,0
007,1,congruent,420,1
007,1,incongruent,520,1
"""
PRATTE = {"no_header": True, "where": ["1=1"], "participant": "2", "block": "3", "trial": "4"}
PRATTE |= {"congruency": "7", "coding": "0=incongruent,1=congruent,2=neutral"}
PRATTE |= {"correct": "9", "rt": "10"}


@pytest.fixture
def read(tmp_path):
    def call(content, name="data.csv", **layout):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_trials([tmp_path / name], Layout(**layout)).trials

    return call


def test_a_clean_file(read):
    trials = read(CLEAN)
    assert list(trials["participant"]) == ["Zoé"] * 4 + ["007"] * 2
    assert list(trials["block"]) == [1, 1, 1, 2, 1, 1]
    assert list(trials["correct"]) == [1, 1, 0, 0, 1, 1]
    np.testing.assert_allclose(trials["rt"], [0.4005, 1.50025, 0.45, np.nan, 0.42, 0.52])


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", ";").replace("1500.25", "1.500,25"),
        CLEAN.replace("1500.25", '"1,500.25"'),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",,", ",NA,").replace(",", "   "),
        CLEAN.replace(",", " , ").replace("con", "CON").replace("rt", "RT (ms)"),
        "Flanker study, spring\n\n" + CLEAN.replace("\n", "\n,,,,\n"),
        "Flanker study,,,,\n" + CLEAN + "Mean,,,658,0.7\n",
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("007,1,congruent", CLEAN.split()[0] + "\n007,1,congruent"),
        CLEAN.replace(",,", ",-10000,"),
        CLEAN.replace(",1\n", ",correct\n").replace(",0\n", ",wrong\n"),
        CLEAN.replace("correct", "error").replace(",1\n", ",no\n").replace(",0\n", ",yes\n"),
    ],
)
def test_files_as_people_save_them_read_like_the_clean_one(read, saved):
    pd.testing.assert_frame_equal(read(saved), read(CLEAN))


def test_gzip_workbooks_and_legacy_text(read, tmp_path):
    expected = read(CLEAN)
    pd.testing.assert_frame_equal(read(gzip.compress(CLEAN.encode()), "d.csv.gz"), expected)
    pd.testing.assert_frame_equal(read(CLEAN.encode("cp1252"), encoding="cp1252"), expected)
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.DataFrame({"About": ["a", "b"]}).to_excel(book, sheet_name="Read me")
        table = pd.read_csv(tmp_path / "data.csv", encoding="cp1252")
        table.to_excel(book, sheet_name="Data", index=False, startrow=2, startcol=1)
    pd.testing.assert_frame_equal(read_trials([tmp_path / "book.xlsx"]).trials, expected)


def test_jspsych_rows_that_are_no_trials_do_not_break_sequences(read):
    rows = [{"trial_type": "instructions", "rt": 9000}]
    for congruent, rt in ((True, 500), (False, 600), (False, None), (True, -1)):
        rows.append({"task": "fixation", "congruent": congruent, "rt": None})
        rows.append({"task": "response", "congruent": congruent, "rt": rt, "correct": bool(rt)})
    with pytest.raises(InputError, match="task!=fixation"):
        read(json.dumps(rows), "data.json")
    trials = read(json.dumps(rows), "data.json", where=["task=response"])
    assert list(trials["correct"]) == [1, 1, 0, 0]
    assert list(sequence_codes(trials)) == [-1, 1, 3, 2]


def test_opensesame_summaries_are_not_taken_for_trials(read):
    text = "acc,avg_rt,congruency,correct,practice,response_time,subject_nr\n"
    text += "0,900,con,0,yes,900,3\n50,700,inc,1,no,500,3\n67,600,con,1,no,400,3\n"
    with pytest.raises(InputError, match="practice!=yes"):
        read(text)
    assert list(read(text, where=["practice=no"])["rt"]) == [0.5, 0.4]
    assert len(read(text, keep_practice=True)) == 3


def test_an_eprime_export(read):
    text = "C:\\study\\all.emrg\nSubject\tType\tSlide.ACC\tSlide.RT\tSlide.RTTime\tWelcome.ACC\n"
    text += "4\tCong\t1\t512\t88512\t0\n4\tIncong\t0\t0\t0\t0\n4\tIncong\t1\t640\t99640\t0\n"
    trials = read(text.encode("utf-16"), "export.txt")
    np.testing.assert_allclose(trials["rt"], [0.512, np.nan, 0.64])
    assert list(trials["correct"]) == [1, 0, 1]


@pytest.mark.parametrize(
    ("text", "layout", "message"),
    [
        ("a.rt,b.rt,congruency,correct\n1,2,con,1\n1,2,inc,1", {}, "'a.rt', 'b.rt'.*--rt"),
        ("rt,congruency,correct\n400,0,1\n500,1,1", {}, "'0', '1'.*--coding"),
        ("rt,now,before,correct\n400,con,inc,1\n500,inc,con,1", {}, "'before'.*--congruency"),
        ("rt,congruency,correct\n400,con,1\n500,inc,2", {}, "'1', '2'.*--correct-value"),
        ("rt,congruency,correct\n40,con,1\n50,inc,1", {}, "--rt-unit"),
        ("rt;congruency;correct\n987;con;1\n1.234;inc;1", {}, "'1.234' in row 3.*thousands"),
        ("rt,congruency,correct\n400,con,1\nslow,inc,1", {}, "'slow' in row 3"),
        ("rt,congruency,correct\n400,con,1\n500,5,inc,1", {}, "Row 3 has more cells"),
        ("rt,congruency,correct\n400,con,1\n500,inc,", {}, "row 3, which has an RT"),
        ("1,400,con\n1,500,inc", {}, "--no-header"),
        (CLEAN.encode("cp1252"), {}, "--encoding"),
        (CLEAN, {"congruency": "congruncy"}, "Did you mean 'congruency'"),
        (CLEAN, {"where": ["block=9"]}, "No row passes.*'1', '2'"),
        (CLEAN, {"where": ["block"]}, "COLUMN=VALUE"),
        (CLEAN, {"min_rt": 200}, "in seconds"),
    ],
)
def test_doubt_is_a_message_that_names_the_remedy(read, text, layout, message):
    with pytest.raises(InputError, match=message):
        read(text, **layout)


def test_trials_that_are_left_out_break_the_sequence(read):
    text = "rt,congruency,correct\n400,con,1\n900,inc,0\n410,con,1\n500,inc,1"
    for layout in ({"where": ["correct=1"]}, {"max_rt": 0.8}):
        assert list(sequence_codes(read(text, **layout))) == [-1, -1, 1]


def test_trial_numbers_order_the_rows_and_a_restart_is_a_new_block(read):
    header = "trial,rt,congruency,correct\n"
    shuffled = read(header + "3,430,con,1\n1,410,con,1\n2,420,inc,1")
    assert list(shuffled["rt"]) == [0.41, 0.42, 0.43]
    restarted = read(header + "1,410,con,1\n2,420,inc,1\n1,430,con,1\n2,440,con,1")
    assert list(restarted["block"]) == [1, 1, 2, 2]


def test_files_name_their_participants_and_never_share_a_block(tmp_path):
    names = ["sub-01_run-1_events.tsv", "sub-01_run-2_events.tsv", "anna.tsv"]
    for name in names:
        (tmp_path / name).write_text("rt\ttrial_type\tcorrect\n0.4\tcon\t1\n0.5\tinc\t1\n")
    trials = read_trials([tmp_path / name for name in names]).trials
    assert list(trials["participant"][::2]) == ["sub-01", "sub-01", "anna"]
    assert list(sequence_codes(trials)) == [-1, 1] * 3
    with pytest.raises(InputError, match="twice"):
        read_trials([tmp_path / names[0]] * 2)


def test_our_own_table_comes_back_unchanged_and_loses_its_practice(read, tmp_path):
    trials = read(CLEAN.replace("007", "=1+1"), task="word").assign(soa="-0.1")
    write_csv(pd.concat([trials[:1].assign(block=0), trials]), tmp_path / "trials.csv")
    pd.testing.assert_frame_equal(
        read_trials([tmp_path / "trials.csv"]).trials, trials, check_dtype=False
    )


def test_the_size_limit_holds_after_unpacking(read, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 2000)
    with pytest.raises(InputError, match="2,000 bytes when unpacked"):
        read(gzip.compress(CLEAN.encode() * 100), "data.csv.gz")


NAMES = ["subject", "block", "trial", "task", "soa", "session", "practice", "Error", "", "rt"]
CELLS = ["", "0", "1", "2", "-1", "1e300", "0.5", "450", "NA", "con", "inc", "n", "<b>", '"', "yes"]


@settings(max_examples=60)
@given(st.data(), st.lists(st.sampled_from(NAMES), max_size=3), st.sampled_from(",;\t "))
def test_any_table_gives_a_result_or_a_message(tmp_path_factory, data, extra, separator):
    anything = st.sampled_from(CELLS)
    usual = [["400", "520.5", ""], ["con", "inc"], ["0", "1"], *[["1", "2"]] * len(extra)]
    rows = data.draw(st.lists(st.tuples(*map(st.sampled_from, usual)).map(list), max_size=6))
    for row in rows[: data.draw(st.integers(0, 2))]:
        row[data.draw(st.integers(0, len(row) - 1))] = data.draw(anything)
    path = tmp_path_factory.mktemp("generated") / "data.csv"
    path.write_text(
        "\n".join(map(separator.join, [["rt", "congruency", "correct", *extra], *rows]))
    )
    where = data.draw(st.sampled_from([[], [], ["correct=1"], ["rt!="]]))
    try:
        trials = read_trials([path], Layout(where=where)).trials
    except InputError:
        return
    assert 0 < sum(each["n"] for each in pooled(trials).values()) <= len(rows)
    assert (trials["rt"][trials["correct"] == 1] > 0).all()
    assert len(effects(trials).group)


@pytest.mark.parametrize("rows", ["400,con,1", "400,con,0", "400,con,1\n500,inc,1\n,neutral,0"])
def test_the_smallest_files_are_analysed(cli, tmp_path, rows):
    (tmp_path / "few.csv").write_text("rt,congruency,correct\n" + rows)
    options = ("--congruency", "congruency", "--json", "--out", tmp_path / "out")
    status, out, _ = cli("analyze", tmp_path / "few.csv", *options)
    assert status == 0 and json.loads(out)["congruent"]["n"] == 1


@settings(max_examples=60)
@given(
    st.binary(max_size=40), st.sampled_from([".csv", ".json", ".jsonl", ".xlsx", ".csv.gz", ".rds"])
)
def test_any_bytes_give_a_message(tmp_path_factory, content, suffix):
    path = tmp_path_factory.mktemp("bytes") / f"data{suffix}"
    path.write_bytes(content)
    with pytest.raises(InputError):
        read_trials([path])


@pytest.mark.parametrize(
    ("pattern", "layout", "answers"),
    [
        ("ulrich*flanker*", {}, [(2621, 2686, 403.78), (2452, 2687, 435.81)]),
        ("pratte*", PRATTE, [(6191, 6384, 737.25), (6064, 6384, 853.86), (6149, 6384, 765.09)]),
        ("vonbastian*", {}, [(5678, 5808, 569.84), (5573, 5808, 573.91), (5592, 5808, 558.55)]),
        ("psychopy*", {"rt": "keyResp_test_run.rt"}, [(60, 60, 1143.39), (60, 60, 1287.30)]),
        ("bids_stroop*", {}, [(42, 42, 795.10), (30, 36, 941.33), (38, 42, 833.89)]),
        ("bids_flanker/*", {}, [(94, 96, 633.89), (96, 96, 718.70)]),
    ],
)
def test_public_data_sets(shared, pattern, layout, answers):
    trials = read_trials(sorted((shared / "human").glob(pattern)), Layout(**layout)).trials
    found = [(x["n_correct"], x["n"], x["mean_rt"] * 1000) for x in pooled(trials).values()]
    np.testing.assert_allclose(found, answers, atol=0.0051, rtol=0)
