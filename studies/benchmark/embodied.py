"""Episodes in batches: every selector meets the same seeds."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from bgswitch.common.jit import Array
from bgswitch.scenarios.loop import Loop
from bgswitch.selection import Selector
from bgswitch.studies.benchmark.plan import Plan

Measures = dict[str, Array]
SOURCE = {
    "dithers_per_min": "buridan",
    "switches_per_min": "buridan",
    "interruption_s": "predator",
    "false_alarm_rate": "whims",
}
AVERAGED = ("well_being", "survived", "survival_s", "idle_share", "vigour", "unclean_share")


def episodes(scenario: Any, selectors: Sequence[Selector], seeds: Sequence[int]) -> Measures:
    """Each numeric measure, as (selectors, seeds)."""
    lanes = [(selector, seed) for selector in selectors for seed in seeds]
    size = len(lanes) if scenario.body == "kinematic" else 1
    parts = []
    for first in range(0, len(lanes), size):
        group, group_seeds = zip(*lanes[first : first + size], strict=True)
        meter: Any = Loop(scenario, group_seeds, group).finish()
        parts.append(meter.columns())
    shape = len(selectors), len(seeds)
    names = [name for name in parts[0] if name != "fate"]
    found = {
        name: np.concatenate([part[name] for part in parts], dtype=float).reshape(shape)
        for name in names
    }
    return found | {"unclean_share": found["distorted_share"] + found["multiple_share"]}


def score(plan: Plan, selectors: Sequence[Selector]) -> dict[str, Measures]:
    """For each scenario, its measures as (selectors, arenas, seeds)."""
    scores = {}
    for name, arenas in plan.scoring.items():
        runs = [
            episodes(arena, selectors, plan.seeds(1 + number, plan.effort.seeds_per_arena))
            for number, arena in enumerate(arenas)
        ]
        scores[name] = {key: np.stack([run[key] for run in runs], axis=1) for key in runs[0]}
    return scores


def overall(scores: dict[str, Measures]) -> Measures:
    """The main measures: each from the scenario that was made for it, or averaged over all."""
    averaged = {key: np.mean([each[key] for each in scores.values()], axis=0) for key in AVERAGED}
    return averaged | {key: scores[scenario][key] for key, scenario in SOURCE.items()}


def on_body(plan: Plan, selector: Selector, body: str) -> Measures:
    """The main measures on either body, in the built-in arenas and on the same seeds."""
    seeds = plan.seeds(1 + plan.effort.arenas, plan.effort.body_episodes)
    runs = {
        name: episodes(each.but(body=body), [selector], seeds)
        for name, each in plan.training.items()
    }
    return overall(runs)
