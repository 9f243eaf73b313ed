"""Whole commands, start-up included, in CPU seconds."""

import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

COMMAND = Path(sys.executable).with_name("bgswitch")
SIZED = {  # a command's line, and its usual N
    "run foraging --no-video --set duration=N": 120,
    "run patches --no-video --set duration=N": 180,
    "run chores --no-video --set duration=N": 180,
    "tune chores --quick --jobs 1 --set duration=N": 180,
    "run two-foods --no-video --set duration=N": 180,
    "run buridan --set duration=N": 10,
    "run stroop --no-video --set trials=N": 96,
    "run stop-signal --no-video --set trials=N": 256,
    "run dots --no-video --set trials=N": 240,
    "run bandit --no-video --set trials=N": 160,
    "simulate simon --participants N": 100,
    "simulate stop-signal --participants N": 100,
    "simulate probabilistic-selection --participants N": 100,
    "analyze peopleN/trials.csv": 20,
    "fit peopleN/trials.csv --selector diffusion --front-end dmc --quick --jobs 1": 1,
    "sweep foraging --vary selector.current_stn=0,0.1 --jobs 1 --seeds N": 5,
}


def rows() -> Iterator[tuple]:
    yield "command", "N", "seconds", "at 10 N", "peak MB at 10 N"
    with tempfile.TemporaryDirectory() as folder:
        for count in 1, 10, 20, 200:
            _run(f"simulate flanker --participants {count} --seed 0 --out people{count}", folder)
        for line in "--help", "list":
            yield f"`{line}`", "", _run(line, folder)[0], "", ""
        line = "run foraging --no-video"
        yield f"the first `{line}`", "", _run(line, folder, NUMBA_CACHE_DIR=folder)[0], "", ""
        for line, usual in SIZED.items():
            _, (seconds, _), large = (  # the first may compile
                _sized(line, size, folder) for size in (usual, usual, 10 * usual)
            )
            yield f"`{line}`", usual, seconds, *large


def _sized(line: str, size: int, folder: str) -> tuple[float, float | str]:
    """Into a new folder, since a sweep or a fit would take up its earlier work."""
    seed = "" if line.startswith(("analyze", "sweep")) else "--seed 0"
    out = Path(tempfile.mkdtemp(dir=folder)).name
    return _run(f"{line.replace('N', str(size))} {seed} --out {out}", folder)


def _run(line: str, folder: str, **environment: str) -> tuple[float, float | str]:
    """Seconds and peak megabytes. A peak under this process's own cannot be seen."""
    process = subprocess.Popen(
        [COMMAND, *line.split()],
        cwd=folder,
        env=os.environ | environment,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, line
    seen = usage.ru_maxrss > resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000 if seen else ""
