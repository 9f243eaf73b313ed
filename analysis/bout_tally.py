"""The kernel that turns gates into bouts and running totals. It knows no task."""

from typing import Any

import numpy as np

from bgswitch.analysis.gates import FULL, current, state
from bgswitch.common.jit import Array, helper, kernel
from bgswitch.common.records import record

LEAST_BOUT, LONGEST_REVERSAL = 0.25, 2.0  # s
DITHER_INTAKE = 0.05
OTHER, FLIGHT = -1, -2  # a channel's role, unless that is the index of the resource that it takes

BOUT = record(whole=("behaviour", "start", "end", "dither"), double=("intake",))
# A stretch is rows with one behaviour. A spell is the bouts from one switch to the next.
TALLY = record(
    whole=(
        *("rows", "now", "stretch", "flickers", "switches", "reversals", "dithers"),
        *("spell", "spell_start", "spell_end", "spell_before", "meals", "meal_rows", "challenges"),
        *("current", "kept", "stretch_fed", "spell_fed"),
        *("last_full", "last_full_row", "handovers", "handover_rows"),
    ),
    double=("stretch_intake", "stretch_lead", "spell_intake", "meal_intake", "lead", "vigour"),
)


@kernel
def tally(
    dt: float, roles: Array, columns: Any, totals: Any, doing: Array, bouts: Array, count: int
) -> int:
    """Fills `doing` with the current behaviours. The first lane's bouts follow the `count` that
    `bouts` holds, and the new count is returned."""
    gate, salience, active, intake, feeding, still, patience = columns
    tallies, states, behaviours = totals
    least = max(int(np.ceil(LEAST_BOUT / dt - 1e-9)), 1)
    for row in range(len(gate)):
        for lane in range(len(tallies)):
            if not active[row, lane]:
                continue
            t, gates, bids = tallies[lane], gate[row, lane], salience[row, lane]
            t.rows += 1
            states[lane, state(gates)] += 1
            widest = _follow_full_gate(t, gates)
            doing[row, lane] = now = current(gates, bids, t.current)
            t.current, t.kept = now, t.kept + 1 if now == t.current else 1
            if now >= 0:
                behaviours[lane, now] += 1
            # The body has the last word: it can feed with a gate ajar, or stand with one open.
            fed = feeding[row, lane]
            if fed >= 0 and gates[fed] >= widest / 2:
                now = fed
            elif min(still[row, lane], t.kept) >= patience:
                now = -1
            if now != t.now:
                t.flickers += t.now >= 0 and t.stretch < least
                t.now, t.stretch, t.stretch_intake, t.stretch_fed = now, 0, 0, 0
                t.stretch_lead = bids[now] - bids[t.spell]
            t.stretch += 1
            if now < 0:
                continue
            taken = intake[roles[now], row, lane] if roles[now] >= 0 else 0.0
            t.stretch_intake, t.stretch_fed = t.stretch_intake + taken, t.stretch_fed + (fed == now)
            if t.stretch < least:
                continue
            if t.stretch == least:
                dither = now != t.spell and _switch(t, roles, dt)
                taken = t.stretch_intake
                if lane == 0:
                    bouts[max(count - 1, 0)].dither = dither
                    bouts[count].behaviour, bouts[count].start = now, t.rows - least
                    count += 1
            t.spell_intake, t.spell_end = t.spell_intake + taken, t.rows
            t.spell_fed, t.stretch_fed = t.spell_fed + t.stretch_fed, 0
            if lane == 0:
                bouts[count - 1].end, bouts[count - 1].intake = t.rows, t.stretch_intake
    return count


@helper
def _switch(t: Any, roles: Array, dt: float) -> bool:
    """Ends the spell, since another behaviour has a bout. Returns whether that is a dither."""
    dither, rows = False, t.spell_end - t.spell_start
    if t.spell >= 0:
        t.switches += 1
        t.reversals += t.now == t.spell_before and rows * dt < LONGEST_REVERSAL - 1e-9
    if t.spell >= 0 and roles[t.spell] >= 0:
        dither = roles[t.now] != FLIGHT and t.spell_intake < DITHER_INTAKE
        t.dithers += dither
        if roles[t.now] >= 0:
            t.challenges += 1
            t.lead += t.stretch_lead
        if t.spell_fed:
            t.meals += 1
            t.meal_rows += t.spell_fed
            t.meal_intake += t.spell_intake
    t.spell_before, t.spell, t.spell_start = t.spell, t.now, t.rows - t.stretch
    t.spell_intake = t.spell_fed = 0
    return dither


@helper
def _follow_full_gate(t: Any, gates: Array) -> float:
    """Returns the widest gate."""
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
    return gates[widest]
