"""No command serves results that today's files would not give."""

import os
import threading
from pathlib import Path

import pytest

from bgswitch.common.errors import InputError
from bgswitch.common.registry import using_plugins
from bgswitch.scenarios import load_scenario
from bgswitch.selection import find_selector
from bgswitch.studies import sources
from bgswitch.studies.fit import fit
from bgswitch.studies.journal import open_journal
from bgswitch.studies.workers import Workers

PLUGIN = """
from functools import partial
from pathlib import Path
from bgswitch.selection import Selector, chosen
import helpers

WEIGHT = int(Path("weight.txt").read_text())

class Mine(Selector):
    bonus: float = chosen(0.1, 0, 1, "", tune=(0, 0.4))
    power = staticmethod(partial(pow, exp=2))
    model_config = {"ignored_types": (staticmethod,)}

    def answer(self, job):
        return self.power(job) * WEIGHT * helpers.factor() + int(Path("late.txt").read_text())
"""
FILES = {"lab/mine.py": PLUGIN, "lab/helpers.py": "def factor(): return 1", "weight.txt": "1"}


@pytest.fixture(autouse=True)
def _in_a_lab(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("lab").mkdir()
    for name, text in (FILES | {"late.txt": "0"}).items():
        Path(name).write_text(text)


def study(out=None, stop_at=None):
    """The folder, the results, and the jobs that were really done. Only some use the plug-in."""
    done = []

    def work(job):
        selector, number = job
        if number == stop_at:
            raise KeyboardInterrupt
        done.append(number)
        return selector.answer(number) if selector else -1

    with using_plugins():
        mine = find_selector("lab/mine.py:Mine")
        jobs = [(None, 9), (mine, 0), (mine, 1), (None, 8), (mine, 2)]
        with open_journal(out, "study", jobs, 1) as journal:
            results = journal.map(work, jobs)
            with journal.writing() as staging:
                (staging / "results.txt").write_text(str(results))
    return journal.folder, results, done


def stopped(out=None):
    with pytest.raises(KeyboardInterrupt):
        study(out, stop_at=2)


def test_finished_work_is_reused_only_in_a_folder_that_is_named(capsys):
    first, second = study(), study()
    assert first[0] != second[0] and first[1:] == second[1:]
    assert capsys.readouterr().err == ""
    assert study(out=first[0]) == (*first[:2], [0])


def test_unfinished_work_resumes_after_one_job_is_done_again_and_says_so(capsys):
    stopped()
    folder, results, done = study()
    assert (results, done) == ([-1, 0, 1, -1, 4], [0, 2])
    assert f"Reusing 4 saved job(s) in {folder}" in capsys.readouterr().err


@pytest.mark.parametrize("out", [None, "out"])
@pytest.mark.parametrize(
    ("file", "old", "new", "reason", "last"),
    [
        # None of these four changes the job that is done again.
        ("lab/mine.py", "exp=2", "exp=3", "mine.py changed", 8),
        ("lab/mine.py", "(0, 0.4)", "(0, 0.9)", "mine.py changed", 4),
        ("lab/helpers.py", "1", "2", "helpers.py changed", 8),
        ("weight.txt", "1", "3", "weight.txt changed", 12),
        ("late.txt", "0", "5", "gave another result", 9),
    ],
)
def test_nothing_is_reused_after_an_edit(capsys, out, file, old, new, reason, last):
    stopped(out)
    Path(file).write_text(Path(file).read_text().replace(old, new))
    if out:
        with pytest.raises(InputError, match=reason):
            study(out)
    else:
        _, results, done = study()
        assert (results[-1], done[-5:]) == (last, [9, 0, 1, 8, 2])
        assert reason in capsys.readouterr().err


def test_nothing_is_reused_after_our_own_source_changed(monkeypatch):
    stopped("out")
    package = Path("package")
    (package / "common").mkdir(parents=True)
    monkeypatch.setattr("bgswitch.__file__", str(package / "__init__.py"))
    digests = set()
    for text in "ab":
        (package / "common" / "noise.py").write_text(text)
        digests.add(sources._own_source.__wrapped__())
    assert len(digests) == 2
    monkeypatch.setattr(sources, "_own_source", digests.pop)
    with pytest.raises(InputError, match="bgswitch itself changed"):
        study("out")


def test_a_robots_urdf_is_among_the_files(physics):
    from bgswitch.envs.physics import ASSETS

    text, found = (ASSETS / "forager.urdf").read_text(), []
    robot = dict(load_scenario("foraging").robot) | {"urdf": "mine.urdf"}
    robot = {key: robot[key] for key in ("urdf", "left_wheels", "right_wheels")}
    for ending in "", "<!-- edited -->":
        Path("mine.urdf").write_text(text + ending)
        found.append(sources.files_involved(load_scenario("foraging", {"robot": robot})))
    assert [found[0][key] for key in found[0].keys() - found[1]] == ["mine.urdf"]


def test_a_module_beside_a_plugin_reaches_the_workers_as_it_is_now():
    late = Path("late.txt").absolute().as_posix()  # a worker may have another working folder
    Path("lab/mine.py").write_text(PLUGIN.replace("late.txt", late))
    for factor in 2, 3:
        Path("lab/helpers.py").write_text(f"def factor(): return {factor}")
        assert Workers(2).map(find_selector("lab/mine.py:Mine").answer, [0, 1]) == [0, factor]


def test_local_processes_and_a_cluster_are_not_taken_together():
    with pytest.raises(InputError, match="--scheduler"):
        Workers(2, scheduler=object())


def test_a_workers_real_error_is_shown():
    class Unloadable:
        def __reduce__(self):
            return int, ("not a number",)

    with pytest.raises(InputError, match="ValueError: invalid literal"):
        Workers(2).map(str, [Unloadable()] * 2)
    with pytest.raises(InputError, match=r"cannot pickle '_thread\.lock'"):
        Workers(2).map(str, [threading.Lock()] * 2)
    with pytest.raises(OSError, match="crashed" if os.name == "posix" else "killed"):
        Workers(2).map(os._exit, [3, 3])


@pytest.mark.parametrize(
    ("workers", "message"), [(0, "from 1"), ("two", "number of"), (1, "no.csv")]
)
def test_workers_may_be_a_number(workers, message):
    with pytest.raises(InputError, match=message):
        fit("no.csv", "lca", workers=workers)
