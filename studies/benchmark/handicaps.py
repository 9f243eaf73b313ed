"""Pairs of selectors that differ in one capacity. Each world must tell its own pair apart."""

from collections import deque
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bgswitch.agent.forager import Forager
from bgswitch.common.jit import Array
from bgswitch.envs.foraging.task import DT
from bgswitch.selection import make_selector
from bgswitch.studies.benchmark.embodied import Contender, score
from bgswitch.studies.benchmark.entrants import CONTRAST, UNTIL_EMPTY
from bgswitch.studies.benchmark.plan import Plan

DELAY, LEAK = 0.5, 0.3


class Late(Forager):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._past = deque([self.switch.gate.copy()] * round(DELAY / DT))

    def choose(self) -> Array:
        self._past.append(super().choose().copy())
        return self._past.popleft()


class Leaky(Forager):
    def choose(self) -> Array:
        return np.maximum(super().choose(), LEAK)


@dataclass(frozen=True)
class Handicap:
    label: str
    scenarios: tuple[str, ...]
    """Those that were made to punish it."""
    sound: Contender
    broken: Contender
    how: str


_HYSTERESIS, _MACHINE = Contender(make_selector("hysteresis")), Contender(UNTIL_EMPTY)
_LCA = make_selector("lca", after_choice="keep", noise=0)
HANDICAPS = (
    Handicap(
        "no persistence",
        ("buridan",),
        _HYSTERESIS,
        _HYSTERESIS.but({"selector.bonus": 0}),
        "hysteresis, with and without its bonus",
    ),
    Handicap(
        "late",
        ("ambush",),
        _MACHINE,
        replace(_MACHINE, forager=Late),
        f"feed until empty, with its gates on time and {DELAY:g} s late",
    ),
    Handicap(
        "chooses between two only",
        ("chores",),
        Contender(make_selector(CONTRAST)),
        Contender(make_selector("basal-ganglia")),
        "the 2002 circuit, with and without the stage",
    ),
    Handicap(
        "short memory",
        ("glimpses", "murky"),
        Contender(_LCA),
        Contender(_LCA.but(gain=100, leak=20, inhibition=20)),
        "lca (keep) without noise, and the same ten times as fast, with the same steady states",
    ),
    Handicap(
        "stays at a spent meal",
        ("patches",),
        _MACHINE.but({"selector.start_at": 0.3, "selector.stop_share": 1}),
        _MACHINE.but({"selector.start_at": 0.3, "selector.stop_share": 0.1}),
        "a state machine that ends a meal at a salience of 0.3, and at 0.03",
    ),
    Handicap(
        "will not break off",
        ("windfalls",),
        _HYSTERESIS,
        _HYSTERESIS.but({"selector.bonus": 0.3}),
        "hysteresis, with a bonus of 0.1 and of 0.3",
    ),
    Handicap(
        "blind to the size of a need",
        ("risk",),
        _HYSTERESIS,
        _HYSTERESIS.but({"agent.exponent": 0.05}),
        "hysteresis, on the usual salience curve and on a flat one",
    ),
    Handicap(
        "heedless of danger",
        ("risk",),
        _HYSTERESIS,
        _HYSTERESIS.but({"agent.caution": 0}),
        "hysteresis, with and without caution",
    ),
    Handicap(
        "leaky gates",
        ("foraging",),
        _MACHINE,
        replace(_MACHINE, forager=Leaky),
        f"feed until empty, with the losers' gates shut and {LEAK:.0%} open",
    ),
)


def well_being_lost(job: tuple[Plan, int]) -> dict[str, Array]:
    """What a handicap costs in each scenario, on paired seeds, as (arenas, seeds)."""
    plan, handicap = job[0], HANDICAPS[job[1]]
    return {name: cost(plan, handicap, name) for name in plan.scenarios}


def cost(plan: Plan, handicap: Handicap, name: str) -> Array:
    sound, broken = (
        score(plan, name, [robot], plan.effort.arenas)["well_being"][0]
        for robot in (handicap.sound, handicap.broken)
    )
    return sound - broken
