"""The kernel that turns rows of a foraging trace into running totals, bouts and threats."""

from typing import Any

import numpy as np

from bgswitch.analysis.gates import FULL, STATES, current, state
from bgswitch.common.jit import Array, helper, kernel

EAT, DRINK, FLEE = range(3)  # the first three channels
DITHER_INTAKE = 0.05
WHIM_GRACE = 0.5  # s after a whim in which flight still counts as a false alarm
COLUMNS = (
    "active",
    "hunger",
    "thirst",
    "eaten",
    "drunk",
    "speed",
    "predator",
    "predator_seen",
    "whim",
)

BOUT = np.dtype(
    [
        *((name, np.int64) for name in ("lane", "behaviour", "start", "end")),
        ("intake", np.float64),
        ("dither", np.int64),
    ]
)
THREAT = np.dtype([("lane", np.int64), ("rows", np.int64), ("missed", np.int64), ("need", float)])
_COUNTS = (
    *("rows", "switches", "dithers", "meals", "meal_rows", "challenges", "handovers"),
    *("handover_rows", "last_full_row", "threat_row", "threat_met", "whims", "false_alarms"),
    *("whim_until", "whim_was_on"),
)
_SUMS = ("well_being", "distance", "vigour", "meal_intake", "lead", "threat_need")


def new_tallies(batch: int, channels: int) -> Array:
    tallies = np.zeros(
        batch,
        [
            *((name, np.int64) for name in (*_COUNTS, "now", "last_full")),
            *((name, np.float64) for name in _SUMS),
            ("states", np.int64, len(STATES)),
            ("behaviours", np.int64, channels),
        ],
    )
    tallies["now"] = tallies["last_full"] = -1
    return tallies


@kernel
def tally(
    columns: Any,
    gate: Array,
    salience: Array,
    dt: float,
    tallies: Array,
    latest: Array,
    bouts: Array,
    threats: Array,
) -> tuple[int, int]:
    """Returns how many `bouts` and `threats` it filled. `latest` is each lane's last bout."""
    active, hunger, thirst, eaten, drunk, speed, predator, seen, whim = columns
    ended = answered = 0
    for lane in range(len(tallies)):
        t, bout = tallies[lane], latest[lane]
        for row in range(len(gate)):
            if not active[row, lane]:
                break
            gates, need = gate[row, lane], max(hunger[row, lane], thirst[row, lane])
            now = current(gates, salience[row, lane], t.now)
            if now >= 0 and now != t.now:
                if bout.behaviour >= 0:
                    _close(t, bout, now, salience[row, lane])
                    bouts[ended] = bout
                    ended += 1
                bout.behaviour, bout.start, bout.intake, bout.dither = now, t.rows, 0, 0
            t.now = now
            t.rows += 1
            if now >= 0:
                bout.end = t.rows
                bout.intake += eaten[row, lane] * (now == EAT) + drunk[row, lane] * (now == DRINK)
                t.behaviours[now] += 1
            t.states[state(gates)] += 1
            t.well_being += 1 - need
            t.distance += speed[row, lane] * dt
            _follow_full_gate(t, gates)
            answered += _follow_threat(
                t, lane, predator[row, lane], seen[row, lane], need, threats, answered
            )
            _follow_whim(t, whim[row, lane], predator[row, lane], dt)
    return ended, answered


@helper
def _close(t: Any, bout: Any, successor: int, salience: Array) -> None:
    t.switches += successor != bout.behaviour
    if bout.behaviour > DRINK:
        return
    if successor == EAT + DRINK - bout.behaviour:
        bout.dither = bout.intake < DITHER_INTAKE
        t.dithers += bout.dither
        t.challenges += 1
        t.lead += salience[successor] - salience[bout.behaviour]
    if bout.intake > 0:
        t.meals += 1
        t.meal_rows += bout.end - bout.start
        t.meal_intake += bout.intake


@helper
def _follow_full_gate(t: Any, gates: Array) -> None:
    widest = 0
    for channel in range(len(gates)):
        if gates[channel] > gates[widest]:
            widest = channel
    t.vigour += gates[widest]
    if t.last_full >= 0 and gates[t.last_full] >= FULL:
        t.last_full_row = t.rows
    elif gates[widest] >= FULL:
        if t.last_full >= 0:
            t.handovers += 1
            t.handover_rows += t.rows - t.last_full_row - 1
        t.last_full, t.last_full_row = widest, t.rows


@helper
def _follow_threat(
    t: Any, lane: int, hunting: float, seen: float, need: float, threats: Array, index: int
) -> bool:
    """Returns whether a threat was answered or missed in this row."""
    if seen and not t.threat_met:
        t.threat_met, t.threat_row, t.threat_need = 1, t.rows, need
    over = t.threat_row > 0 and (t.now == FLEE or not hunting)
    if over:
        threat = threats[index]
        threat.lane, threat.rows = lane, t.rows - t.threat_row
        threat.missed, threat.need = t.now != FLEE, t.threat_need
        t.threat_row = 0
    if not hunting:
        t.threat_met = 0
    return over


@helper
def _follow_whim(t: Any, whim: float, hunting: float, dt: float) -> None:
    if whim and not t.whim_was_on:
        t.whims += 1
    if whim and (t.whim_until or not t.whim_was_on):
        t.whim_until = t.rows + 1 + round(WHIM_GRACE / dt)
    t.whim_was_on = whim > 0
    if hunting or t.rows > t.whim_until:
        t.whim_until = 0
    elif t.now == FLEE:
        t.false_alarms += 1
        t.whim_until = 0
