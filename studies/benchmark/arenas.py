"""Arenas drawn afresh, so that no selector is tuned to one, or scored in one that it has met."""

from typing import Any

import numpy as np

from bgswitch.common.errors import InputError
from bgswitch.envs.foraging.resources import BUILT_IN, Resource
from bgswitch.envs.foraging.task import Arena, Obstacle

STRETCH = (0.8, 1.25)
ROOM_AT_WALLS, ROOM_AT_OBSTACLES = 1.0, 0.7  # m
ATTEMPTS = 2000


def unseen_arena(scenario: Any, rng: np.random.Generator) -> Any:
    """The scenario with its troughs turned and stretched about the centre, and new obstacles."""
    old, turn = scenario.arena, rng.uniform(*STRETCH) * np.exp(2j * np.pi * rng.random())
    places = np.array([old.start, *scenario.troughs_at(0)]) @ (1, 1j) * turn
    points = [(float(place.real), float(place.imag)) for place in places]
    needed = 2 * (np.abs(points).max(axis=0) + ROOM_AT_WALLS)
    size = np.maximum(rng.uniform(*STRETCH, 2) * (old.width, old.depth), needed)
    taken, obstacles = [(place, 0.1) for place in places], []
    for pillar in old.obstacles:
        spots = (
            rng.uniform(-1, 1, (ATTEMPTS, 2)) * np.maximum(size / 2 - ROOM_AT_WALLS, 0) @ (1, 1j)
        )
        for place, radius in taken:
            spots = spots[abs(spots - place) > radius + pillar.radius + ROOM_AT_OBSTACLES]
        if not len(spots):
            raise InputError("The arena is too crowded for the benchmark to move its obstacles.")
        taken.append((spots[0], pillar.radius))
        obstacles.append(Obstacle(at=(spots[0].real, spots[0].imag), radius=pillar.radius))
    moved = {
        each.name: [points[1 + trough] for trough in each.troughs]
        for each in scenario.inventory.supplies
    }
    resources = [
        Resource.parse(each.model_dump(exclude_unset=True) | {"at": moved[each.name]})
        if each.at
        else each
        for each in scenario.resources
    ]
    layout = {"width": size[0], "depth": size[1], "start": points[0], "obstacles": obstacles}
    return scenario.but(
        arena=Arena.parse(layout | {name: moved[name] for name in BUILT_IN}, "arena."),
        resources=resources,
    )
