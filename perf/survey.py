"""All else that users call, on usual and large inputs: `python perf/survey.py [PART]…`."""

import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import gymnasium
import numpy as np
from timing import rate, shown

import bgswitch.envs  # noqa: F401
from bgswitch.agent.front_ends.registry import front_end_names, make_front_end
from bgswitch.agent.trial_batch import run_trials
from bgswitch.envs.trials.flanker import FlankerDesign
from bgswitch.envs.trials.stroop import StroopDesign
from bgswitch.scenarios import load_scenario, scenario_names
from bgswitch.selection import make_selector, selector_names, start
from bgswitch.studies.fit.simulated import schedules

COMMAND = Path(sys.executable).with_name("bgswitch")
Rows = Iterator[tuple]


def _process(*arguments: object, **environment: str) -> tuple[float, float | str]:
    """A process's seconds and peak megabytes. A peak under this process's own cannot be seen."""
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, arguments)),
            cwd=folder,
            env=os.environ | environment,
            stdout=subprocess.DEVNULL,
        )
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0, arguments
        seen = usage.ru_maxrss > resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        return time.perf_counter() - started, usage.ru_maxrss / 1000 if seen else ""


def selectors() -> Rows:
    yield "million steps a second", "2 channels", "64 channels", "2 channels, batch of 10,000"
    for name in selector_names():
        selector, rates = make_selector(name), []
        for channels, batch in (2, 1000), (selector.channel_range[1], 1000), (2, 10_000):
            switch = start(selector, channels, batch)
            salience = np.random.default_rng(0).random((batch, channels))
            rates.append(rate(lambda s=switch, x=salience: s.advance(x, 200), batch * 200 / 1e6))
        yield f"`{name}`", *rates


def front_ends() -> Rows:
    yield "trials a second, own selector", "2,400 trials", "24,000 trials"
    for name in front_end_names():
        front_end, rates = make_front_end(name), []
        for count in 2400, 24_000:
            flanker = "flanker" in front_end.tasks
            design = FlankerDesign() if flanker else StroopDesign(trials=count)
            trials = schedules(count // 240) if flanker else design.schedule()
            rates.append(
                rate(lambda f=front_end, t=trials, d=design: run_trials(f, None, t, d), count)
            )
        yield f"`{name}`", *rates


def environments() -> Rows:
    yield "Gymnasium", "steps a second"
    for body, mode, count in (
        ("pybullet", "sync", 1),
        ("pybullet", "sync", 10),
        ("kinematic", "sync", 10),
        ("pybullet", "vector_entry_point", 10),
        ("kinematic", "vector_entry_point", 1000),
        ("kinematic", "vector_entry_point", 10_000),
    ):
        envs = gymnasium.make_vec("bgswitch/Foraging-v0", count, mode, body=body)
        envs.reset(seed=0)
        action = envs.action_space.sample()
        steps = rate(lambda e=envs, a=action: [e.step(a) for _ in range(200)], 200 * count)
        yield f"{body}, {'native' if 'entry' in mode else mode}, {count:,}", steps
        envs.close()


def commands() -> Rows:
    yield "command", "seconds", "peak MB"
    sweep = "sweep foraging --vary selector.dopamine=0.2,0.3 --seeds 150"
    for line in (
        "--help",
        "list",
        "run foraging --no-video",
        "run buridan --no-video --set duration=360",
        "run buridan --no-video --set duration=3600",
        "run foraging",
        "run stroop --no-video",
        "run flanker --no-video",
        f"{sweep} --jobs 1",
        f"{sweep} --jobs 2",
    ):
        yield f"`{line}`", *_process(COMMAND, *line.split())
    with tempfile.TemporaryDirectory() as cache:
        first = _process(COMMAND, "run", "foraging", "--no-video", NUMBA_CACHE_DIR=cache)
    yield "the first `run foraging --no-video`, which compiles", *first
    code = "from bgswitch.selection import *\n"
    code += "reaction_times(make_selector('diffusion'), [1, 0], 10**7)"
    yield "ten million trials of `reaction_times`", *_process(sys.executable, "-c", code)
    for resets in 100, 1100:
        code = "import gymnasium, bgswitch.envs; env = gymnasium.make('bgswitch/Foraging-v0')\n"
        code += f"for _ in range({resets}): env.reset()"
        yield f"{resets:,} resets in PyBullet", *_process(sys.executable, "-c", code)


def window() -> Rows:
    """Needs a display: run it under `xvfb-run`."""
    from bgswitch.viewer.live import Live

    class Timed(Live):
        def frame(self, elapsed: float) -> None:
            started = time.perf_counter()
            super().frame(elapsed)
            if self.view:
                frames.append((started, time.perf_counter() - started))
            self._closing = self.time > 25

    yield "`live`, 1280 × 720", "frames a second", "mean work in a frame (ms)", "longest frame (ms)"
    for name in scenario_names():
        frames: list[tuple[float, float]] = []
        with tempfile.TemporaryDirectory() as folder:
            Timed(load_scenario(name), Path(folder)).show()
        starts, work = np.transpose(frames[1:])
        yield (
            f"`{name}`",
            1 / np.diff(starts).mean(),
            1000 * work.mean(),
            1000 * np.diff(starts).max(),
        )


PARTS = {part.__name__: part for part in (commands, selectors, front_ends, environments, window)}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        for number, row in enumerate(PARTS[part]()):
            cells = [cell if isinstance(cell, str) else shown(cell) for cell in row]
            print(
                f"| {' | '.join(cells)} |" + f"\n{'|---' * len(row)}|" * (number == 0), flush=True
            )
        print()
