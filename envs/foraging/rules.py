"""Needs, the predator and whims: the same rules for every body."""

from typing import Any

import numpy as np

from bgswitch.common.jit import Array, clip, helper, kernel
from bgswitch.common.noise import uniform
from bgswitch.envs.foraging.chance import around, steps_around, wait
from bgswitch.envs.foraging.layout import (
    ALIVE,
    CAUGHT,
    LEFT,
    MOUTHS,
    PREDATOR_STREAM,
    RIGHT,
    SENSOR_STREAM,
    TROUGH_STREAM,
    WHIM_STREAM,
)
from bgswitch.envs.foraging.senses import sense
from bgswitch.envs.foraging.task import DT
from bgswitch.envs.foraging.troughs import begin_troughs, change_troughs, feed

# The task (one record), its needs, supplies, troughs and obstacles.
Fixed = tuple[Array, Array, Array, Array, Array]
# For each lane: state, hidden, needs in full precision, needs and intakes as the trace has them,
# each trough's stock, each supply's timers and whether it has dropped out, streams, observation.
Lanes = tuple[Array, Array, Array, Array, Array, Array, Array, Array, Array]
MEAL_DELAY = round(0.5 / DT)


@kernel
def begin(fixed: Fixed, arrays: Lanes, lanes: Array) -> None:
    """Leaves the senses to `advance`, so that they are compiled once."""
    task, needs, supplies = fixed[0][0], fixed[1], fixed[2]
    state, hidden, exact, levels, stock, timers, _, streams, _ = arrays
    for lane in lanes:
        s, h = state[lane], hidden[lane]
        s.active, s.x, s.y = 1, task.start_x, task.start_y
        s.heading = np.pi * (2 * uniform(streams[lane, SENSOR_STREAM]) - 1)
        for need in range(len(needs)):
            levels[lane, need] = exact[lane, need] = needs[need].start
        h.luck = -np.log(1 - uniform(streams[lane, TROUGH_STREAM]))
        begin_troughs(task, supplies, stock[lane], timers[lane], streams[lane, TROUGH_STREAM])
        h.drive, h.step = _drive(exact[lane]), -1
        _send_away(task, s, h, streams[lane, PREDATOR_STREAM], 0)
        _plan_whim(task, h, streams[lane, WHIM_STREAM], 0)


@kernel
def advance(fixed: Fixed, arrays: Lanes, action: Array) -> int:
    """One step, after the bodies have moved. Returns how many episodes go on.

    With no rows of `action`, the lanes that have just begun only look around.
    """
    task, needs, supplies, troughs, obstacles = fixed[0][0], fixed[1], fixed[2], fixed[3], fixed[4]
    state, hidden, exact, levels, stock, timers, dropout, streams, observation = arrays
    going = 0
    for lane in range(len(state)):
        s, h = state[lane], hidden[lane]
        if len(action):
            s.active = s.fate == ALIVE and h.step < task.steps
        if not s.active or not (len(action) or h.step < 0):
            continue
        h.step += 1
        if h.step:
            if task.troughs_change:
                own = stock[lane], timers[lane], dropout[lane]
                change_troughs(task, supplies, h.step, own, streams[lane, TROUGH_STREAM])
            eating = exact[lane], stock[lane], levels[lane, len(needs) :]
            fed = feed(task, (supplies, troughs), s, h, action[lane], eating)
            _hunt(task, s, h, streams[lane, PREDATOR_STREAM], fed)
            _distract(task, s, h, streams[lane, WHIM_STREAM])
            _wear(needs, s, _effort(task, action[lane]), exact[lane], levels[lane])
            drive = _drive(exact[lane]) if s.fate == ALIVE else np.sqrt(len(needs))
            h.reward, h.drive = h.drive - drive, drive
        sense(
            task,
            (needs, supplies, troughs, obstacles),
            s,
            (h.whim_size, levels[lane], stock[lane], dropout[lane]),
            streams[lane, SENSOR_STREAM],
            observation[lane],
        )
        going += s.fate == ALIVE and h.step < task.steps
    return going


@helper
def _drive(needs: Array) -> float:
    total = 0.0
    for need in range(len(needs)):
        total += needs[need] ** 2
    return np.sqrt(total)


@helper
def _effort(task: Any, action: Array) -> float:
    left, right, mouths = min(abs(action[LEFT]), 1.0), min(abs(action[RIGHT]), 1.0), 0.0
    for mouth in range(MOUTHS, len(action)):
        mouths += clip(action[mouth], 0.0, 1.0)
    return task.effort_moving * (left**3 + right**3) / 2 + task.effort_mouth * mouths


@helper
def _wear(needs: Array, s: Any, effort: float, exact: Array, levels: Array) -> None:
    for index in range(len(needs) - 1, -1, -1):  # of several fatal needs, the first is the fate
        need = needs[index]
        levels[index] = exact[index] = clip(exact[index] + (need.rate + effort) * DT, 0.0, 1.0)
        if exact[index] >= 1 and need.fatal:
            s.fate = need.fate


@helper
def _send_away(task: Any, s: Any, h: Any, stream: Array, now: int) -> None:
    s.predator = 0
    h.predator_due = now + wait(task.predator_interval, stream)
    h.waiting_for_meal = task.predator_waits_for_meal > 0


@helper
def _hunt(task: Any, s: Any, h: Any, stream: Array, fed: bool) -> None:
    if s.predator and h.step >= h.predator_until:
        _send_away(task, s, h, stream, h.step)
    elif s.predator:
        dx, dy = s.x - s.predator_x, s.y - s.predator_y
        distance, stride = np.sqrt(dx * dx + dy * dy), task.predator_speed * DT
        if distance - stride <= task.catch:
            s.fate = CAUGHT
        else:
            s.predator_x += dx / distance * stride
            s.predator_y += dy / distance * stride
    elif task.predator_enabled and h.step >= h.predator_due:
        if not h.waiting_for_meal:
            angle = 2 * np.pi * uniform(stream)
            away = around(task.predator_distance, task.predator_distance_spread, stream)
            s.predator, h.predator_until = 1, h.step + round(task.predator_stay / DT)
            s.predator_x, s.predator_y = s.x + away * np.cos(angle), s.y + away * np.sin(angle)
        elif fed:
            h.waiting_for_meal, h.predator_due = 0, h.step + MEAL_DELAY


@helper
def _plan_whim(task: Any, h: Any, stream: Array, now: int) -> None:
    h.whim_due = now + wait(task.whims_interval, stream)
    h.whim_steps = steps_around(task.whims_length, task.whims_length_spread, stream)
    h.whim_size = min(around(task.whims_size, task.whims_size_spread, stream), 1.0)


@helper
def _distract(task: Any, s: Any, h: Any, stream: Array) -> None:
    if h.step == h.whim_due:
        s.whim_bearing = np.pi * (2 * uniform(stream) - 1)
    if h.step >= h.whim_due + h.whim_steps:
        _plan_whim(task, h, stream, h.step)
    s.whim = task.whims_enabled > 0 and h.step >= h.whim_due and not s.predator
