"""bgswitch beside its peers, in one run, in CPU time on one core: `python perf/targets.py`.

Give rows' names to measure only those. The peers need g++, cmake, OpenMP and GSL's headers.
"""

import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from peers import peer
from scipy.optimize import brentq
from timing import rate, shown

from bgswitch.agent.front_ends import make_front_end
from bgswitch.agent.trial_batch import run_trials
from bgswitch.envs.trials.stroop import StroopDesign
from bgswitch.scenarios import load_scenario, run
from bgswitch.scenarios.loop import Loop
from bgswitch.selection import Selector, make_selector, reaction_times, start
from bgswitch.viewer.video import frame_times, write_video

QUANTILES = (0.1, 0.5, 0.9)
STEPS = (0.01, 0.008, 0.005, 0.004, 0.002, 0.001)
# The predator hovers, so that every episode runs to its end.
FORAGING = load_scenario("foraging", {"predator.speed": 0})


class Row(NamedTuple):
    work: str
    ours: float
    peer: str
    theirs: float
    target: float


def batch() -> Row:
    switch = start(make_selector("basal-ganglia-2001"), 6, batch=1000)
    salience = np.random.default_rng(0).random((1000, 6))
    ours = rate(lambda: switch.advance(salience, 20_000), 2e7)
    return Row(
        "2001 model, batch of 1,000 (network-steps)", ours, "ANNarchy", peer("annarchy")["batch"], 8
    )


def one() -> Row:
    switch = start(make_selector("basal-ganglia-2001"), 6)
    saliences = np.random.default_rng(0).random((50_000, 6))

    def closed_loop() -> None:
        for salience in saliences:
            switch.advance(salience).copy()

    name = f"ANNarchy (Nengo: {peer('nengo_ganglia')['one']:,.0f})"
    work = "2001 model, input and output at every step (steps)"
    return Row(work, rate(closed_loop, len(saliences)), name, peer("annarchy")["one"], 20)


def diffusion() -> Row:
    odd = 2 * np.arange(200) + 1
    decay = 0.5 + (odd * np.pi) ** 2 / 8

    def unfinished(time: float) -> float:
        return np.cosh(1) * np.sum(
            (-1) ** (odd // 2) * odd * np.pi / 2 * np.exp(-decay * time) / decay
        )

    quantiles = [brentq(lambda time, q=q: 1 - unfinished(time) - q, 0.01, 10) for q in QUANTILES]
    theory = np.array([1 / (1 + np.exp(-2)), np.tanh(1), *quantiles])
    selector = make_selector("diffusion", gain=1, noise=1, threshold=1)
    return _as_accurate("diffusion", selector, [1, 0], theory, 10)


def lca() -> Row:
    selector = make_selector("lca", gain=1, leak=0.5, inhibition=0.5, noise=1, threshold=1.5)
    finest = _statistics(selector, [2, 1, 1], 0.0002, 300_000, seed=1)
    return _as_accurate("lca", selector, [2, 1, 1], finest, 2)


def _statistics(
    selector: Selector, salience: list, dt: float, trials: int, seed: int = 0
) -> np.ndarray:
    table = reaction_times(selector, salience, trials, dt, timeout=20, seed=seed)
    return np.array([(table.choice == 0).mean(), table.rt.mean(), *table.rt.quantile(QUANTILES)])


def _as_accurate(
    name: str, selector: Selector, salience: list, truth: np.ndarray, target: float
) -> Row:
    """At the longest step at which none of our five errors is larger than the peer's."""
    theirs = peer("ssm")[name]
    allowed = abs(theirs["statistics"] - truth)
    for dt in (step for step in STEPS if step <= selector.max_dt):
        errors = abs(_statistics(selector, salience, dt, 1_000_000) - truth)
        if (errors <= allowed).all():
            break
    print(
        name,
        f"dt {dt}: errors {errors.round(4)}, peer's {allowed.round(4)}",
        theirs["rates"],
        file=sys.stderr,
    )
    ours = rate(lambda: reaction_times(selector, salience, 300_000, dt, timeout=20), 300_000)
    return Row(
        f"{name}, dt = {1000 * dt:g} ms (trials)",
        ours,
        "ssm-simulators at 1 ms",
        theirs["rate"],
        target,
    )


def cohen() -> Row:
    design = StroopDesign(trials=600_000, tasks=("colour",))
    arguments = make_front_end("cohen"), make_selector("accumulator"), design.schedule(), design
    ours = rate(lambda: run_trials(*arguments, dt=0.012), design.trials)
    return Row(
        "Cohen's model, ink naming (trials)",
        ours,
        "PsyNeuLink, compiled",
        peer("psyneulink_stroop")["rate"],
        5,
    )


def _pybullet_steps() -> float:
    return rate(lambda: run(FORAGING), len(run(FORAGING).trace))


def pybullet() -> Row:
    loop = Loop(FORAGING, [0])
    next(loop.blocks())
    step = loop.world.bodies.clients[0].stepSimulation
    bare = rate(lambda: [step() for _ in range(10_000)], 10_000)
    return Row(
        "foraging in PyBullet (steps)", _pybullet_steps(), "bare `stepSimulation`", bare, 1 / 3
    )


def kinematic() -> Row:
    scenario = FORAGING.but(body="kinematic")
    steps = Loop(scenario, range(1000)).finish().columns()["survival_s"].sum() / 0.02
    ours = rate(lambda: Loop(scenario, range(1000)).finish().columns(), steps)
    return Row(
        "kinematic foraging, batch of 1,000 (steps)",
        ours,
        "our PyBullet run",
        _pybullet_steps(),
        100,
    )


def video() -> Row:
    result = run(FORAGING.but(duration=40))
    with tempfile.TemporaryDirectory() as folder:
        ours = rate(
            lambda: write_video(result, Path(folder, "video.mp4")), len(frame_times([result]))
        )
    physics = Loop(FORAGING, [0]).world.bodies.clients[0]
    view = physics.computeViewMatrix((0, -7, 9), (0, 0, 0), (0, 0, 1))
    lens = physics.computeProjectionMatrixFOV(28, 16 / 9, 0.1, 50)
    plain = rate(lambda: physics.getCameraImage(1280, 720, view, lens), 1)
    return Row(
        "720p video, with dashboard and encoding (frames)", ours, "plain `getCameraImage`", plain, 8
    )


ROWS: dict[str, Callable[[], Row]] = {
    row.__name__: row for row in (batch, one, diffusion, lca, cohen, pybullet, kinematic, video)
}

if __name__ == "__main__":
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    print("| work, per second | bgswitch | peer | its rate | ratio | target |\n" + "|---" * 6 + "|")
    for name in sys.argv[1:] or ROWS:
        work, ours, who, theirs, target = ROWS[name]()
        verdict = f"{target:.3g}" + ("" if ours / theirs >= target else ", **missed**")
        cells = work, shown(ours), who, shown(theirs), shown(ours / theirs), verdict
        print(f"| {' | '.join(cells)} |", flush=True)
