"""bgswitch beside its peers, in one run, in CPU time on one core: `python perf/targets.py`.

Give rows' names to measure only those. The peers need g++, cmake, OpenMP and GSL's headers.
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import gymnasium
import numpy as np
from peers import peer
from scipy.optimize import brentq
from timing import rate, shown

from bgswitch.agent.front_ends import make_front_end
from bgswitch.agent.trial_batch import run_trials
from bgswitch.envs.foraging.task import ForagingTask
from bgswitch.envs.trials import TASKS
from bgswitch.scenarios import load_scenario, run
from bgswitch.scenarios.loop import Loop
from bgswitch.selection import (
    BasalGanglia,
    Link,
    Nucleus,
    Selector,
    make_selector,
    reaction_times,
    start,
)
from bgswitch.selection.models.accumulator import CYCLE
from bgswitch.viewer.video import frame_times, write_video

QUANTILES = (0.1, 0.5, 0.9)
STEPS = (0.01, 0.008, 0.005, 0.004, 0.002, 0.001)
DECISIONS = {
    "diffusion": (make_selector("diffusion", gain=1, noise=1, threshold=1), [1, 0]),
    "lca": (
        make_selector("lca", gain=1, leak=0.5, inhibition=0.5, noise=1, threshold=1.5),
        [2, 1, 1],
    ),
}
# The predator hovers, so that every episode runs to its end.
FORAGING = load_scenario("foraging", {"predator.speed": 0})


class Row(NamedTuple):
    work: str
    ours: float
    peer: str
    theirs: float
    target: float | None


def _network_steps(circuit: Selector) -> float:
    switch, salience = start(circuit, 6, batch=1000), np.random.default_rng(0).random((1000, 6))
    return rate(lambda: switch.advance(salience, 20_000), 2e7)


def batch() -> Row:
    ours = _network_steps(make_selector("basal-ganglia-2001"))
    work = "2001 model, batch of 1,000 (network-steps)"
    return Row(work, ours, "ANNarchy", peer("annarchy")["batch"], 10)


def one() -> Row:
    switch = start(make_selector("basal-ganglia-2001"), 6)
    saliences = np.random.default_rng(0).random((50_000, 6))

    def closed_loop() -> None:
        for salience in saliences:
            switch.advance(salience).copy()

    name = f"ANNarchy (Nengo: {peer('nengo_ganglia')['one']:,.0f})"
    work = "2001 model, input and output at every step (steps)"
    return Row(work, rate(closed_loop, len(saliences)), name, peer("annarchy")["one"], 20)


def _trials(name: str, dt: float, target: float | None) -> Row:
    selector, salience = DECISIONS[name]
    ours = rate(lambda: reaction_times(selector, salience, 200_000, dt, timeout=20), 200_000)
    work = f"{name}, {1000 * dt:g} ms (trials)"
    return Row(work, ours, "ssm-simulators, 1 ms", peer("ssm")[name]["rate"], target)


def diffusion() -> Row:
    return _trials("diffusion", 0.001, 6)


def lca() -> Row:
    return _trials("lca", 0.001, 5)


def cohen() -> Row:
    task, theirs = TASKS["stroop"](trials=120_000, tasks=("colour",)), peer("psyneulink_stroop")
    arguments = make_front_end("cohen", noise=0.5), make_selector("accumulator"), task.schedule()
    cycles = run_trials(*arguments, task, dt=CYCLE)["rt"].mean() / CYCLE
    assert abs(cycles / theirs["cycles"] - 1) < 0.1, f"unlike models: {cycles}, {theirs}"
    ours = rate(lambda: run_trials(*arguments, task, dt=CYCLE), task.trials)
    work = "Cohen's model, with noise on every unit (trials)"
    return Row(work, ours, "PsyNeuLink, compiled", theirs["rate"], 5)


def noise() -> Row:
    ours = _network_steps(BasalGanglia(input_noise=0.1))
    work = "2002 model with input noise (network-steps)"
    return Row(work, ours, "the same without noise", _network_steps(BasalGanglia()), 0.5)


def new_circuit() -> Row:
    class Arkypallidal(BasalGanglia):
        nuclei = (*BasalGanglia.nuclei, Nucleus("arky", threshold=-0.2 - 1e-6 * np.random.rand()))
        links = (
            *BasalGanglia.links,
            Link("stn", "arky", 0.8, spread="all"),
            Link("gpe", "arky", -0.75),
            Link("arky", "d1", -0.25, spread="all"),
        )

    built_in, started = _network_steps(BasalGanglia()), time.process_time()
    start(Arkypallidal(), 6)  # its threshold is new, and so no cache has it
    work = f"a ninth nucleus, compiled in {time.process_time() - started:.1f} s (network-steps)"
    return Row(work, _network_steps(Arkypallidal()), "the built-in 2002 model", built_in, 0.7)


def long_diffusion() -> Row:
    odd = 2 * np.arange(200) + 1
    decay = 0.5 + (odd * np.pi) ** 2 / 8

    def unfinished(time: float) -> float:
        return np.cosh(1) * np.sum(
            (-1) ** (odd // 2) * odd * np.pi / 2 * np.exp(-decay * time) / decay
        )

    quantiles = [brentq(lambda time, q=q: 1 - unfinished(time) - q, 0.01, 10) for q in QUANTILES]
    return _as_accurate("diffusion", np.array([1 / (1 + np.exp(-2)), np.tanh(1), *quantiles]))


def long_lca() -> Row:
    return _as_accurate("lca", _statistics("lca", 0.0002, 300_000, seed=1))


def _statistics(name: str, dt: float, trials: int, seed: int = 0) -> np.ndarray:
    table = reaction_times(*DECISIONS[name], trials, dt, timeout=20, seed=seed)
    return np.array([(table.choice == 0).mean(), table.rt.mean(), *table.rt.quantile(QUANTILES)])


def _as_accurate(name: str, truth: np.ndarray) -> Row:
    """At the longest step at which none of our five errors is larger than the peer's."""
    allowed = abs(peer("ssm")[name]["statistics"] - truth)
    for dt in (step for step in STEPS if step <= DECISIONS[name][0].max_dt):
        if (abs(_statistics(name, dt, 1_000_000) - truth) <= allowed).all():
            break
    return _trials(name, dt, None)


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


def _beside_the_bare_world(selector: str) -> Row:
    scenario = FORAGING.but(body="kinematic", duration=60, selector=make_selector(selector))
    keys = scenario.model_dump(include=set(ForagingTask.model_fields), exclude_none=True)
    envs = gymnasium.make_vec("bgswitch/Foraging-v0", 1000, **keys)
    envs.reset(seed=0)
    envs.action_space.seed(0)
    action = envs.action_space.sample()
    bare = rate(lambda: all(envs.step(action) for _ in range(1000)), 1e6)
    steps = Loop(scenario, range(1000)).finish().columns()["survival_s"].sum() / 0.02
    ours = rate(lambda: Loop(scenario, range(1000)).finish().columns(), steps)
    work = f"kinematic foraging by `{selector}`, with measures, batch of 1,000 (steps)"
    return Row(work, ours, "the bare vector environment", bare, 0.6)


def foraging_rule() -> Row:
    return _beside_the_bare_world("hysteresis")


def foraging_circuit() -> Row:
    return _beside_the_bare_world("basal-ganglia")


def foraging_contrast() -> Row:
    return _beside_the_bare_world("basal-ganglia-contrast")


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
    row.__name__: row
    for row in (
        *(diffusion, lca, cohen, batch, one, long_diffusion, long_lca, noise, new_circuit),
        *(pybullet, kinematic, foraging_rule, foraging_circuit, foraging_contrast, video),
    )
}

if __name__ == "__main__":
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    print("| work, per second | bgswitch | peer | its rate | ratio | target |\n" + "|---" * 6 + "|")
    for name in sys.argv[1:] or ROWS:
        work, ours, who, theirs, target = ROWS[name]()
        missed = ", **missed**" if target and ours / theirs < target else ""
        verdict = f"{target:.3g}{missed}" if target else ""
        cells = work, shown(ours), who, shown(theirs), shown(ours / theirs), verdict
        print(f"| {' | '.join(cells)} |", flush=True)
