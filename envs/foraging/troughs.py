"""What troughs do: they feed, run out, come and go, drop out of sight, and can be dangerous."""

from typing import Any

import numpy as np

from bgswitch.common.jit import Array, clip, helper
from bgswitch.envs.foraging.chance import steps_around, wait
from bgswitch.envs.foraging.layout import CAUGHT, MOUTHS
from bgswitch.envs.foraging.task import DT


@helper
def begin_troughs(task: Any, supplies: Array, stock: Array, timers: Array, stream: Array) -> None:
    for index in range(len(supplies)):
        supply = supplies[index]
        _fill(supply, stock, 0.0 if supply.away else 1.0)
        timers[index].comes = wait(supply.away, stream) if supply.away else 0
        _plan_dropout(task, timers[index], stream, 0)


@helper
def change_troughs(
    task: Any, supplies: Array, now: int, own: tuple[Array, Array, Array], stream: Array
) -> None:
    """None of this depends on the robot, so a seed gives each selector the same chances."""
    stock, timers, dropout = own
    for index in range(len(supplies)):
        supply, timer = supplies[index], timers[index]
        if supply.away and now == timer.comes:
            _fill(supply, stock, 1.0)
        elif supply.away and now >= timer.comes + round(supply.stay / DT):
            _fill(supply, stock, 0.0)
            timer.comes = now + wait(supply.away, stream)
        if task.dropouts_enabled:
            if now >= timer.dropout_ends:
                _plan_dropout(task, timer, stream, now)
            dropout[index] = now >= timer.dropout_begins


@helper
def feed(
    task: Any,
    fixed: tuple[Array, Array],
    s: Any,
    h: Any,
    action: Array,
    own: tuple[Array, Array, Array],
) -> bool:
    """A trough gives in proportion to its stock, so its yield falls as the robot stays."""
    (supplies, troughs), (needs, stock, intakes), fed = fixed, own, False
    for index in range(len(supplies)):
        supply, mouth = supplies[index], min(action[MOUTHS + index], 1.0)
        rate = supply.intake if h.step <= task.half_time else supply.later_intake
        intakes[index] = 0
        for trough in range(supply.first_trough, supply.end_trough):
            if mouth > 0 and not intakes[index] and _within_reach(task, troughs, trough, s):
                intakes[index] = min(rate * mouth * DT * stock[trough], needs[supply.need])
                if supply.capacity:
                    intakes[index] = min(intakes[index], stock[trough] * supply.capacity)
                    stock[trough] -= intakes[index] / supply.capacity
            if supply.capacity and (stock[trough] or not supply.away):
                stock[trough] = clip(stock[trough] + supply.regrowth * DT, 0.0, 1.0)
        needs[supply.need] -= intakes[index]
        fed |= intakes[index] > 0
        if supply.danger and intakes[index] > 0:
            _endanger(supply, s, h)
    return fed


@helper
def _within_reach(task: Any, troughs: Array, trough: int, s: Any) -> bool:
    return (troughs[trough, 0] - s.x) ** 2 + (troughs[trough, 1] - s.y) ** 2 <= task.reach**2


@helper
def _endanger(supply: Any, s: Any, h: Any) -> None:
    """Luck is drawn once, so that on one seed a robot that risks less never dies sooner."""
    h.luck -= supply.danger * DT
    if h.luck < 0:
        s.fate = CAUGHT


@helper
def _fill(supply: Any, stock: Array, level: float) -> None:
    for trough in range(supply.first_trough, supply.end_trough):
        stock[trough] = np.float32(level)


@helper
def _plan_dropout(task: Any, timer: Any, stream: Array, now: int) -> None:
    timer.dropout_begins = now + wait(task.dropouts_interval, stream)
    steps = steps_around(task.dropouts_length, task.dropouts_length_spread, stream)
    timer.dropout_ends = timer.dropout_begins + steps
