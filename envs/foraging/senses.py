"""What the robot senses: its needs, what is in sight, and how far the solid things are."""

from typing import Any

import numpy as np

from bgswitch.common.jit import Array, clip, helper, kernel
from bgswitch.common.noise import normal, uniform
from bgswitch.envs.foraging.layout import (
    BEARING,
    DISTANCE,
    RANGES,
    RAY_COS,
    RAY_LENGTH,
    RAY_SIN,
    RAYS,
    SIZE,
    THREAT,
)

WHIM_DISTANCE = 1.0
_COS, _SIN = RAY_COS.astype(np.float32), RAY_SIN.astype(np.float32)
_ZERO, _TINY, _LONGEST = np.float32(0), np.float32(1e-9), np.float32(RAY_LENGTH)


@helper
def sense(task: Any, fixed: Any, s: Any, own: Any, stream: Array, out: Array) -> None:
    needs, supplies, troughs, obstacles = fixed
    whim_size, levels, stock, dropout = own
    cos, sin = np.cos(s.heading), np.sin(s.heading)
    for need in range(len(needs)):
        out[needs[need].sensed_at] = levels[need]
    for index in range(len(supplies)):
        supply, at = supplies[index], supplies[index].sensed_at
        seen = _nearest(
            troughs, supply.first_trough, supply.end_trough, obstacles, s.x, s.y, task.sight
        )
        if seen < 0 or dropout[index] or (supply.away and not stock[seen]):
            _report(0.0, 0.0, task.sight, out, at)
        else:
            dx, dy = troughs[seen, 0] - s.x, troughs[seen, 1] - s.y
            _locate(supply.looks * stock[seen], dx, dy, cos, sin, out, at)
    dx, dy = s.predator_x - s.x, s.predator_y - s.y
    s.predator_seen = s.predator > 0 and dx * dx + dy * dy <= task.sight**2
    if s.predator_seen:
        _locate(1.0, dx, dy, cos, sin, out, THREAT)
    elif s.whim:
        _report(whim_size, s.whim_bearing, min(WHIM_DISTANCE, task.sight), out, THREAT)
    else:
        _report(0.0, 0.0, task.sight, out, THREAT)
    if task.threat_noise > 0:
        _blur_threat(task, stream, out)
    _cast_rays(task, obstacles, s, cos, sin, out)
    if task.sensor_noise > 0:
        _add_noise(task, needs, supplies, stream, out)


@helper
def wrapped(angle: float) -> float:
    """The same direction, from -π to π."""
    return angle - 2 * np.pi * np.rint(angle * (0.5 / np.pi))


@helper
def _report(size: float, bearing: float, distance: float, out: Array, at: int) -> None:
    out[at + SIZE], out[at + BEARING], out[at + DISTANCE] = size, bearing, distance


@helper
def _locate(size: float, dx: Any, dy: Any, cos: Any, sin: Any, out: Array, at: int) -> None:
    bearing = np.arctan2(dy * cos - dx * sin, dx * cos + dy * sin)
    _report(size, bearing, np.sqrt(dx * dx + dy * dy), out, at)


@kernel
def nearest(
    troughs: Array, first: int, end: int, obstacles: Array, x: Any, y: Any, sight: float
) -> int:
    """Which of the troughs from `first` to `end` a robot sees, or -1."""
    return _nearest(troughs, first, end, obstacles, x, y, sight)


@helper
def _nearest(
    troughs: Array, first: int, end: int, obstacles: Array, x: Any, y: Any, sight: float
) -> int:
    found, least = -1, sight**2
    for trough in range(first, end):
        dx, dy = troughs[trough, 0] - x, troughs[trough, 1] - y
        if dx * dx + dy * dy < least and not _hidden(obstacles, x, y, dx, dy):
            found, least = trough, dx * dx + dy * dy
    return found


@helper
def _hidden(obstacles: Array, x: Any, y: Any, dx: Any, dy: Any) -> bool:
    squared = dx * dx + dy * dy
    for pillar in range(len(obstacles)):
        px, py = obstacles[pillar, 0] - x, obstacles[pillar, 1] - y
        along, aside = px * dx + py * dy, px * dy - py * dx
        if 0 < along < squared and aside * aside < obstacles[pillar, 2] ** 2 * squared:
            return True
    return False


@helper
def _cast_rays(task: Any, obstacles: Array, s: Any, cos: Any, sin: Any, out: Array) -> None:
    half_x, half_y = np.float32(task.arena_width / 2), np.float32(task.arena_depth / 2)
    east, west, north, south = half_x - s.x, half_x + s.x, half_y - s.y, half_y + s.y
    for ray in range(RAYS):
        ux, uy = cos * _COS[ray] - sin * _SIN[ray], sin * _COS[ray] + cos * _SIN[ray]
        to_side = (east if ux > 0 else west) / (abs(ux) + _TINY)
        to_end = (north if uy > 0 else south) / (abs(uy) + _TINY)
        out[RANGES + ray] = clip(min(to_side, to_end), _ZERO, _LONGEST)
    for pillar in range(len(obstacles)):
        dx, dy, radius = (
            obstacles[pillar, 0] - s.x,
            obstacles[pillar, 1] - s.y,
            obstacles[pillar, 2],
        )
        if dx * dx + dy * dy > (_LONGEST + radius) ** 2:
            continue
        ahead, left = dx * cos + dy * sin, dy * cos - dx * sin
        tangent = dx * dx + dy * dy - radius * radius
        for ray in range(RAYS):
            along = ahead * _COS[ray] + left * _SIN[ray]
            chord = along * along - tangent
            hit = max(along - np.sqrt(abs(chord)), _ZERO)
            out[RANGES + ray] = min(out[RANGES + ray], hit if min(along, chord) > 0 else _LONGEST)


@helper
def _blur_threat(task: Any, stream: Array, out: Array) -> None:
    """With no threat there, what noise makes up is as near as a whim, in any direction."""
    size = clip(out[THREAT + SIZE] + task.threat_noise * normal(stream), 0.0, 1.0)
    anywhere = np.pi * (2 * uniform(stream) - 1)
    if not size:
        _report(0.0, 0.0, task.sight, out, THREAT)
    elif not out[THREAT + SIZE]:
        _report(size, anywhere, min(WHIM_DISTANCE, task.sight), out, THREAT)
    out[THREAT + SIZE] = size


@helper
def _add_noise(task: Any, needs: Array, supplies: Array, stream: Array, out: Array) -> None:
    """Every step draws as many numbers, so that a seed gives each selector the same noise."""
    sd = task.sensor_noise
    for need in range(len(needs)):
        at = needs[need].sensed_at
        out[at] = clip(out[at] + sd * normal(stream), 0.0, 1.0)
    for thing in range(len(supplies) + 1):
        at = supplies[thing].sensed_at if thing < len(supplies) else THREAT
        turn, stretch = sd * normal(stream), sd * normal(stream)
        if out[at + SIZE] > 0:
            out[at + BEARING] = wrapped(out[at + BEARING] + turn)
            out[at + DISTANCE] = clip(out[at + DISTANCE] + stretch, 0.0, task.sight)
    for ray in range(RANGES, RANGES + RAYS):
        out[ray] = clip(out[ray] + sd * normal(stream), 0.0, RAY_LENGTH)
