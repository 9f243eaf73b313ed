"""Needs, intake, the predator and whims: the same rules for every body."""

from typing import Any

import numpy as np

from bgswitch.common.jit import Array, clip, helper, kernel
from bgswitch.common.noise import uniform
from bgswitch.envs.foraging.layout import (
    ALIVE,
    CAUGHT,
    DRINK,
    EAT,
    PARCHED,
    PREDATOR_STREAM,
    SENSOR_STREAM,
    STARVED,
    WHIM_STREAM,
)
from bgswitch.envs.foraging.senses import sense
from bgswitch.envs.foraging.task import CATCH, DT, REACH

# task (one record), food, water, obstacles, state, hidden, streams, observation
Arrays = tuple[Array, Array, Array, Array, Array, Array, Array, Array]
MEAL_DELAY = round(0.5 / DT)
DEAD_DRIVE = np.sqrt(2)


@kernel
def begin(arrays: Arrays, lanes: Array) -> None:
    tasks, food, water, obstacles, state, hidden, streams, observation = arrays
    task = tasks[0]
    for lane in lanes:
        s, h = state[lane], hidden[lane]
        s.active, s.x, s.y = 1, task.start_x, task.start_y
        s.heading = np.pi * (2 * uniform(streams[lane, SENSOR_STREAM]) - 1)
        s.hunger = h.hunger = task.needs_hunger
        s.thirst = h.thirst = task.needs_thirst
        _send_away(task, s, h, streams[lane, PREDATOR_STREAM])
        h.whim_due = _wait(task.whims_interval, streams[lane, WHIM_STREAM])
        sense(task, food, water, obstacles, s, streams[lane, SENSOR_STREAM], observation[lane])


@kernel
def advance(arrays: Arrays, action: Array) -> int:
    """One step, after the bodies have moved. Returns how many episodes go on."""
    tasks, food, water, obstacles, state, hidden, streams, observation = arrays
    task, going = tasks[0], 0
    for lane in range(len(state)):
        s, h = state[lane], hidden[lane]
        s.active = s.fate == ALIVE and h.step < task.steps
        if not s.active:
            continue
        h.step += 1
        drive = np.sqrt(h.hunger**2 + h.thirst**2)
        s.eaten = _intake(task, food, s, action[lane, EAT], h.hunger)
        s.drunk = _intake(task, water, s, action[lane, DRINK], h.thirst)
        s.hunger = h.hunger = clip(h.hunger - s.eaten + task.needs_hunger_rate * DT, 0.0, 1.0)
        s.thirst = h.thirst = clip(h.thirst - s.drunk + task.needs_thirst_rate * DT, 0.0, 1.0)
        _hunt(task, s, h, streams[lane, PREDATOR_STREAM])
        _distract(task, s, h, streams[lane, WHIM_STREAM])
        if max(h.hunger, h.thirst) >= 1:
            s.fate = STARVED if h.hunger >= 1 else PARCHED
        h.reward = drive - (np.sqrt(h.hunger**2 + h.thirst**2) if s.fate == ALIVE else DEAD_DRIVE)
        sense(task, food, water, obstacles, s, streams[lane, SENSOR_STREAM], observation[lane])
        going += s.fate == ALIVE and h.step < task.steps
    return going


@helper
def _wait(mean: float, stream: Array) -> int:
    return round(mean * (0.5 + uniform(stream)) / DT)


@helper
def _intake(task: Any, troughs: Array, s: Any, mouth: float, need: float) -> float:
    if mouth > 0:
        for trough in range(len(troughs)):
            if (troughs[trough, 0] - s.x) ** 2 + (troughs[trough, 1] - s.y) ** 2 <= REACH**2:
                return min(task.needs_intake_rate * min(mouth, 1.0) * DT, need)
    return 0.0


@helper
def _send_away(task: Any, s: Any, h: Any, stream: Array) -> None:
    s.predator = 0
    h.predator_due = h.step + _wait(task.predator_interval, stream)
    h.waiting_for_meal = task.predator_waits_for_meal > 0


@helper
def _hunt(task: Any, s: Any, h: Any, stream: Array) -> None:
    if s.predator and h.step >= h.predator_until:
        _send_away(task, s, h, stream)
    elif s.predator:
        dx, dy = s.x - s.predator_x, s.y - s.predator_y
        distance, stride = np.sqrt(dx * dx + dy * dy), task.predator_speed * DT
        if distance - stride <= CATCH:
            s.fate = CAUGHT
        else:
            s.predator_x += dx / distance * stride
            s.predator_y += dy / distance * stride
    elif task.predator_enabled and h.step >= h.predator_due:
        if not h.waiting_for_meal:
            angle = 2 * np.pi * uniform(stream)
            s.predator, h.predator_until = 1, h.step + round(task.predator_stay / DT)
            s.predator_x = s.x + task.predator_distance * np.cos(angle)
            s.predator_y = s.y + task.predator_distance * np.sin(angle)
        elif s.eaten + s.drunk > 0:
            h.waiting_for_meal, h.predator_due = 0, h.step + MEAL_DELAY


@helper
def _distract(task: Any, s: Any, h: Any, stream: Array) -> None:
    if h.step == h.whim_due:
        s.whim_bearing = np.pi * (2 * uniform(stream) - 1)
    if h.step >= h.whim_due + round(task.whims_length / DT):
        h.whim_due = h.step + _wait(task.whims_interval, stream)
    s.whim = task.whims_enabled > 0 and h.step >= h.whim_due and not s.predator
