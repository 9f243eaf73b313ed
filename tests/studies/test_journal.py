import json
import os
import pickletools
import signal
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bgswitch.common.errors import InputError
from bgswitch.common.output import writing
from bgswitch.selection import find_selector
from bgswitch.studies.journal import open_journal
from bgswitch.studies.sources import options_key
from bgswitch.studies.stored import dumps, loads
from bgswitch.studies.workers import Workers, _unpacker

ONE = Workers(jobs=1)
LEAVES = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()


@given(st.recursive(LEAVES, lambda x: st.lists(x) | st.tuples(x, x) | st.dictionaries(LEAVES, x)))
def test_plain_values_come_back(value):
    assert loads(dumps(value)) == value


def test_arrays_tables_and_parts_come_back(plugin):
    table = pd.DataFrame({"name": ["a", "b"], "rt": [0.1, np.nan]}, [3, 5])
    parts = [find_selector("lca").but(noise=0.2), find_selector(plugin("Sticky")), Workers(3)]
    back = loads(dumps([np.eye(2, dtype="f4"), table, InputError("bad"), *parts]))
    assert back[0].dtype == "f4" and back[0].tolist() == [[1, 0], [0, 1]]
    pd.testing.assert_frame_equal(back[1], table)
    assert (type(back[2]), str(back[2])) == (InputError, "bad")
    assert list(map(repr, back[3:])) == list(map(repr, parts))


@pytest.mark.parametrize("name", ["pathlib:Path", "this:s", "bgswitch.common.output:write_json"])
def test_stored_text_names_only_classes_of_results(name):
    with pytest.raises(ValueError, match="not a class of results"):
        loads(json.dumps({"object": [name, {"dict": [[], []]}]}))
    assert "this" not in sys.modules


def test_the_key_of_the_options_follows_the_content():
    def of(rt, noise):
        return options_key([pd.DataFrame({"rt": [rt]}), find_selector("lca").but(noise=noise)])

    assert of(0.3, 0.1) == of(0.3, 0.1)
    assert len({of(0.3, 0.1), of(0.4, 0.1), of(0.3, 0.2)}) == 3


def test_only_unfinished_and_torn_jobs_are_run_again(tmp_path):
    ran = []

    def work(job):
        if job == 3 and len(ran) == 3:
            ran.append("stop")
            raise KeyboardInterrupt
        ran.append(job)
        return job * 2

    with pytest.raises(KeyboardInterrupt), open_journal(tmp_path, "", 1, ONE) as journal:
        journal.map(work, range(5))
    (file,) = tmp_path.glob("journal/*/*.jsonl")
    file.write_bytes(file.read_bytes()[:-3])
    with open_journal(tmp_path, "", 1, ONE) as journal:
        assert journal.map(work, range(5)) == [0, 2, 4, 6, 8]
        assert journal.map(str, range(2)) == ["0", "1"]
    assert ran == [0, 1, 2, "stop", 1, 2, 3, 4]  # job 1 is the check
    with pytest.raises(InputError, match="different work"), open_journal(tmp_path, "", 2):
        pass


def test_a_finished_file_is_kept_and_a_strange_folder_refused(tmp_path):
    for text in "first", "second":
        with open_journal(tmp_path / "a", "", 1) as journal, journal.writing() as staging:
            (staging / "table.csv").write_text(text)
    assert (tmp_path / "a" / "table.csv").read_text() == "first"
    with pytest.raises(InputError, match="in use"), open_journal(tmp_path, "", 1):
        pass


@pytest.mark.parametrize("claim", [writing, lambda folder: open_journal(folder, "", 1)])
@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_sigterm_leaves_no_folder_in_use(tmp_path, claim):
    with pytest.raises(SystemExit, match="143"), claim(tmp_path / "out"):
        signal.raise_signal(signal.SIGTERM)
    assert not any(tmp_path.iterdir())
    assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL


def test_a_scheduler_needs_no_bgswitch_and_a_worker_the_same_version():
    cloudpickle = pytest.importorskip("cloudpickle")
    sent = cloudpickle.dumps(_unpacker("99"))
    steps = [(op.name, text) for op, text, _ in pickletools.genops(sent) if op.name != "MEMOIZE"]
    imported = [steps[n - 2][1] for n, (name, _) in enumerate(steps) if name == "STACK_GLOBAL"]
    assert imported and not any(str(module).startswith("bgswitch") for module in imported)
    assert "Install version 99 on every worker" in cloudpickle.loads(sent)(b"never opened")
