import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest

from bgswitch.analysis.sweep_figure import main_measures, sweep_figure
from bgswitch.common.errors import InputError
from bgswitch.scenarios import load_scenario, run
from bgswitch.studies.sweep import make_grid, sweep
from bgswitch.studies.workers import Workers

ONE = Workers(jobs=1)


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture(scope="module")
def long_sweep(plugin, tmp_path_factory):
    """The arguments of a sweep of 40 jobs, and its table from one undisturbed process."""
    folder = tmp_path_factory.mktemp("sweep")
    vary, setting = "selector.bonus=0,0.1", "duration=20"
    sweep(make_grid("foraging", [vary], 20, [setting], [plugin("Noisy")]), folder, ONE)
    arguments = ["sweep", "foraging", "--vary", vary, "--seeds", "20", "--set", setting]
    return [*arguments, "--selector", plugin("Noisy")], (folder / "results.csv").read_bytes()


def some_are_saved(folder):
    return lambda: sum(file.stat().st_size for file in folder.glob("journal/*/*.jsonl")) > 4000


def test_a_row_is_what_run_gives(tmp_path):
    settings = {"body": "kinematic", "duration": 30}
    vary = ["selector.dopamine=0.1,0.3", "arena.food=[[0, 2]],[[1, 0], [2, 0]]"]
    table = sweep(make_grid("foraging", vary, 3, settings, first_seed=7), tmp_path, ONE)
    assert list(table)[:4] == ["selector.dopamine", "arena.food", "seed", "error"]
    last = settings | {"selector.dopamine": 0.3, "arena.food": [[1, 0], [2, 0]]}
    alone = run(load_scenario("foraging", last), seed=9).metrics
    assert len(table) == 12
    assert dict(table.iloc[-1][list(alone)]) == pytest.approx(alone, nan_ok=True)
    assert (tmp_path / "figure.png").stat().st_size > 10_000


def test_another_sweep_is_never_mixed_in(tmp_path, plugin):
    code = tmp_path / "mine.py"
    code.write_text(Path(plugin("")[:-1]).read_text())

    def grid(seeds=1):
        return make_grid("buridan", ["duration=1,2"], seeds, selectors=[f"{code}:Sticky"])

    out, first = tmp_path / "out", grid()
    table = sweep(first, out, ONE)
    assert sweep(grid(), out, ONE).equals(table)
    with pytest.raises(InputError, match="different work"):
        sweep(grid(2), out, ONE)
    code.write_text(code.read_text().replace("salience + self", "salience - self"))
    with pytest.raises(InputError, match="different work"):
        sweep(grid(), out, ONE)


def test_the_main_numbers_are_printed_and_measures_can_be_chosen(cli, tmp_path):
    arguments = "sweep", "buridan", "--vary", "duration=1,2", "--set", "body=kinematic", "--jobs", 1
    status, _, error = cli(*arguments, "--measure", "survival", "--out", tmp_path)
    assert (status, "Did you mean 'survival_s'" in error) == (2, True)
    assert (tmp_path / "results.csv").exists()
    status, printed, _ = cli(*arguments, "--measure", "survival_s", "--out", tmp_path)
    assert printed.split()[:6] == ["duration", "survival_s", "1", "1", "2", "2"]


def test_the_figure_skips_constants_and_its_intervals_stay_within_bounds():
    table = pd.DataFrame({"key": 1, "seed": range(4), "trials": 96, "alive": [0, 60, 60, 60]})
    assert main_measures(table, ["key"], ["trials", "alive"]) == ["alive"]
    (ends,) = sweep_figure(table, ["key"], ["alive"]).axes[0].collections[0].get_segments()
    assert 0 <= ends[0, 1] < 45 < ends[1, 1] <= 60


def test_a_failed_run_is_a_row_and_an_exit_status(cli, plugin, tmp_path):
    arguments = "--vary", "selector.bonus=0.1,0.5", "--set", "duration=1", "--jobs", 1
    status, _, error = cli(
        "sweep", "buridan", "--selector", plugin("FailsAtHighBonus"), *arguments, "--out", tmp_path
    )
    table = pd.read_csv(tmp_path / "results.csv")
    assert (status, "1 runs failed" in error) == (1, True)
    assert table.survival_s[0] == 1
    assert "ZeroDivisionError" in table.error[1]


@pytest.mark.parametrize(
    ("vary", "seeds", "message"),
    [
        (["selector.dopamine=0.1,7"], 1, "dopamine should be less"),
        (["duration"], 1, "KEY=A,B,C"),
        (["duration=1,1"], 1, "must differ"),
        (["seed=1,2"], 1, "--seeds"),
        (["duration=1,2"], 10**6, "--seeds must be from 1 to 500,000"),
        ({key: range(1, 200) for key in ("duration", "sight")}, 1, "points in the grid"),
    ],
)
def test_a_bad_grid_is_refused_at_once(vary, seeds, message):
    with pytest.raises(InputError, match=message):
        make_grid("foraging", vary, seeds)


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize(("stop", "jobs"), [("SIGKILL", "1"), ("SIGINT", "2"), ("SIGTERM", "1")])
def test_a_stopped_sweep_goes_on(command, cli, long_sweep, tmp_path, stop, jobs):
    arguments, expected = long_sweep
    started = [command, *arguments, "--jobs", jobs, "--out", tmp_path]
    with subprocess.Popen(
        started, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as process:
        wait_for(some_are_saved(tmp_path))
        os.killpg(process.pid, getattr(signal, stop))
        assert "Traceback" not in process.communicate()[1]
    assert not (tmp_path / "results.csv").exists()
    assert cli(*arguments, "--jobs", 1, "--out", tmp_path)[0] == 0
    assert (tmp_path / "results.csv").read_bytes() == expected


def test_a_sweep_goes_on_after_a_full_disk(command, cli, long_sweep, tmp_path):
    resource = pytest.importorskip("resource")
    arguments, expected = long_sweep
    full = subprocess.run(
        [command, *arguments, "--jobs", "1", "--out", tmp_path],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000)),
        capture_output=True,
        text=True,
    )
    assert (full.returncode, full.stderr.count("\n")) == (1, 1)
    assert "again to resume" in full.stderr
    assert cli(*arguments, "--jobs", 1, "--out", tmp_path)[0] == 0
    assert (tmp_path / "results.csv").read_bytes() == expected


def test_a_cluster_that_loses_a_worker_gives_the_same_table(command, long_sweep, tmp_path):
    distributed = pytest.importorskip("distributed")
    arguments, expected = long_sweep
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 100}
    with distributed.LocalCluster(n_workers=0, **local) as cluster:
        address, known = cluster.scheduler_address, cluster.scheduler.workers
        worker = [
            sys.executable,
            "-m",
            "distributed.cli.dask_worker",
            address,
            "--host",
            "127.0.0.1",
        ]
        worker += [
            "--nthreads",
            "1",
            "--no-nanny",
            "--no-dashboard",
            "--dashboard-address",
            "127.0.0.1:0",
        ]
        workers = [subprocess.Popen(worker, stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            wait_for(lambda: len(known) == 2)
            with subprocess.Popen(
                [command, *arguments, "--scheduler", address, "--out", tmp_path]
            ) as process:
                wait_for(some_are_saved(tmp_path))
                workers[0].kill()
                assert not (tmp_path / "results.csv").exists()
            assert (process.returncode, len(known)) == (0, 1)
        finally:
            for each in workers:
                each.kill()
                each.wait()
    assert (tmp_path / "results.csv").read_bytes() == expected
