"""Who takes part, in what, and how much work each gets. Every entrant gets the same."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Any

import numpy as np

from bgswitch.common.errors import InputError, require_range
from bgswitch.common.noise import Purpose, seed_sequence
from bgswitch.scenarios import load_scenario
from bgswitch.scenarios.settings import parse_settings
from bgswitch.selection import Selector
from bgswitch.studies.benchmark.arenas import unseen_arena
from bgswitch.studies.benchmark.descriptions import DEMANDS, TESTS
from bgswitch.studies.benchmark.entrants import Entrant, make_entrants

MAX_SELECTORS, MAX_SCENARIOS = 64, 32


@dataclass(frozen=True)
class Search:
    candidates: int
    broad: int
    """Generations, first with a wide spread."""
    scanned: int
    """Then so many candidates, each with one parameter moved across its range."""
    close: int
    """And then generations with a narrow spread."""
    episodes: int
    """The least that rate a candidate, over all its scenarios."""
    trials: int
    """Episodes of each scenario in which its results meet what it began with."""


@dataclass(frozen=True)
class Effort:
    tunings: int
    search: Search
    specialists: Search | None
    """The further search for each scenario alone."""
    arenas: int
    seeds_per_arena: int
    curve_points: int
    variant_arenas: int
    """In how many of the arenas the curve's points and the damaged circuits run."""
    replicates: int
    """Of each test without a body."""
    body_episodes: int
    """In each scenario, for the comparison of the two bodies."""
    few_trials: bool = False
    """In the Stroop and dots tests."""


FULL = Effort(
    tunings=4,
    search=Search(candidates=32, broad=3, scanned=80, close=7, episodes=4, trials=8),
    specialists=Search(candidates=16, broad=0, scanned=32, close=3, episodes=4, trials=12),
    arenas=12,
    seeds_per_arena=8,
    curve_points=7,
    variant_arenas=1,
    replicates=24,
    body_episodes=2,
)
QUICK = Effort(
    tunings=1,
    search=Search(candidates=16, broad=2, scanned=0, close=0, episodes=3, trials=2),
    specialists=None,
    arenas=2,
    seeds_per_arena=3,
    curve_points=0,
    variant_arenas=0,
    replicates=4,
    body_episodes=0,
    few_trials=True,
)


class Use(IntEnum):
    """No two uses share an arena or a seed."""

    SCORING, BODIES, TUNING, SPECIALISING, TRAINING, CHOOSING = range(6)


@dataclass(frozen=True)
class Plan:
    effort: Effort
    seed: int
    entrants: Sequence[Entrant]
    scenarios: Mapping[str, Any]
    built_in: bool
    """Whether arenas are drawn afresh. A user's own scenario keeps its arena."""

    @property
    def body(self) -> str:
        return next(iter(self.scenarios.values())).body

    def draw(self, name: str, count: int, use: Use, *numbers: int) -> tuple[Any, list[int]]:
        """A scenario and seeds for it. Only scoring is done on the body that was asked for."""
        key = Purpose.ARENA, list(self.scenarios).index(name), use, *numbers
        rng, scenario = np.random.default_rng(seed_sequence(self.seed, *key)), self.scenarios[name]
        if self.built_in and use != Use.BODIES:
            scenario = unseen_arena(scenario, rng)
        seeds = rng.integers(2**53, size=count).tolist()
        return scenario if use == Use.SCORING else scenario.but(body="kinematic"), seeds

    def misfit(self, entrant: Entrant) -> str:
        """Why the entrant cannot be ranked on these scenarios, or an empty string."""
        reasons = (entrant.selector.misfit(each.channels) for each in self.scenarios.values())
        return next(filter(None, reasons), "")


def make_plan(
    effort: Effort,
    selectors: Sequence[str | Selector] = (),
    settings: Mapping[str, Any] | Iterable[str] = (),
    seed: int = 0,
    scenarios: Sequence[str | Path] = (),
) -> Plan:
    seed_sequence(seed)
    require_range("The number of selectors", len(selectors), 0, MAX_SELECTORS)
    require_range("The number of scenarios", len(scenarios), 0, MAX_SCENARIOS)
    changes = parse_settings(settings)
    for key in "selector", "selector.name", "seed", "task", "changes":
        if key in changes:
            raise InputError(f"The benchmark sets {key} itself. See --selector and --seed.")
    shared = {key: value for key, value in changes.items() if not key.startswith("selector.")}
    loaded = {
        Path(each).stem: tunable(load_scenario(each, {"body": "kinematic", **shared}), each)
        for each in scenarios or DEMANDS
    }
    if len(loaded.keys() - {"overall", *TESTS.keys() - DEMANDS}) < len(scenarios):
        raise InputError("A scenario has the name of another, or of a test. Rename its file.")
    return Plan(effort, seed, make_entrants(selectors, changes), loaded, built_in=not scenarios)


def tunable(scenario: Any, source: str | Path) -> Any:
    if scenario.task != "foraging" or scenario.changes:
        raise InputError(f"Tuning takes foraging scenarios with no `changes`, not {source}.")
    return scenario
