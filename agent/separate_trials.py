"""Trials that do not depend on one another, each in a lane of its own.

Every one runs like the robot's first. Changes of the screen are rounded to whole steps.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from bgswitch.agent.front_ends import FrontEnd
from bgswitch.agent.trial_inputs import Channels, Inputs
from bgswitch.agent.watcher import Watcher
from bgswitch.common.jit import Array
from bgswitch.common.noise import Purpose, streams
from bgswitch.envs.trials.clockwork import INSTRUCTION, MANUAL, SEEN_COLUMNS
from bgswitch.envs.trials.timeline import Timeline
from bgswitch.selection import Selector, start
from bgswitch.selection.columns import Columns

SORTED_AT_ONCE = 65_536
LANES = 3840
SHARED_FROM = 240  # trials for each kind, from which a kind gets a batch to itself
STRIDE_S, LEAST_STEPS, MOST_STEPS = 0.064, 8, 64
"""How far a front end runs ahead of the race. What it does past a decision is wasted."""


class Group(NamedTuple):
    rows: Array
    """The trials that race together."""
    kinds: Array
    """The kinds of trial that the front end runs."""
    owner: Array | slice
    """Which of those runs each trial reads. One run may serve them all."""


def groups(kinds: Array, noisy: bool) -> Iterator[Group]:
    """A front end without noise runs each kind of trial once."""
    for first in range(0, len(kinds), SORTED_AT_ONCE):
        part = pd.factorize(kinds[first : first + SORTED_AT_ONCE])[0]
        order = first + np.argsort(part.astype(np.min_scalar_type(part.max())), kind="stable")
        edges = np.flatnonzero(np.diff(kinds[order])) + 1
        if not noisy and len(order) >= SHARED_FROM * (len(edges) + 1):
            yield from (
                Group(rows, kinds[rows[:1]], slice(None)) for rows in np.split(order, edges)
            )
            continue
        for rows in np.split(order, range(LANES, len(order), LANES)):
            shared = (kinds[rows], slice(None)) if noisy else np.unique(kinds[rows], False, True)
            yield Group(rows, *shared)


def decide(
    timeline: Timeline,
    group: Group,
    front_end: FrontEnd,
    selector: Selector,
    dt: float,
    seed: int,
    *purpose: int,
) -> tuple[Array, Array]:
    """Each trial's choice, or -1, and its time from the relevant part's onset, or NaN."""
    task, runs, owner = timeline.task, len(group.kinds), group.owner
    channels = Channels.of(task, front_end, selector)
    lanes = Columns.repeating(front_end, runs)
    inputs = Inputs(task, lanes, selector, dt, streams(seed, runs, Purpose.FRONT_END, *purpose))
    switch = start(
        selector,
        channels.names,
        len(group.rows),
        dt,
        seed,
        (Purpose.SELECTOR, *purpose),
        noisy=True,
    )
    distinct, kind = np.unique(group.kinds, return_inverse=True)
    facts, watcher = timeline.kinds[distinct], Watcher(task, runs, dt)
    origin = facts["first_seen"] * channels.restarts
    starts = np.rint((timeline.starts[distinct] - origin[:, None]) / (1000 * dt)).astype(np.int64)
    onset = np.rint((facts["onset"] - origin) / (1000 * dt)).astype(np.int64)
    end = int(onset.max() + task.deadline / dt + 1e-6)
    screens = np.zeros((len(distinct), SEEN_COLUMNS), np.int64)
    screens[:, INSTRUCTION], screens[:, MANUAL] = facts["instruction"], facts["manual"]
    stride = int(np.clip(STRIDE_S / dt, LEAST_STEPS, MOST_STEPS))
    stride = end if front_end.steady else stride * (4 if runs == 1 else 1)
    for first, stop in pairwise(np.unique(starts.clip(0, end)).tolist()):
        period = (starts <= first).sum(axis=1) - 1
        screens[:, :4] = timeline.screens[distinct, period]
        seen = screens[kind]
        for step in range(first, stop, stride):
            count = min(stride, stop - step)
            watcher.look(seen, steps := np.full(runs, count))
            if front_end.noisy:
                steps *= switch.choice < 0
            rows, current = inputs.run(watcher.percept, steps)
            current = {name: values[:, owner] for name, values in current.items()}
            if switch.race(rows[:, owner], count // len(rows), channels.racing, current=current):
                break
        if switch.choice.min() >= 0:
            break
    time = (switch.decision_time - onset[kind][owner] * dt).round(9)
    answered = (time <= task.deadline) & (switch.choice < len(task.responses))
    return np.where(answered, switch.choice, -1), np.where(answered, time, np.nan)
