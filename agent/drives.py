"""The forager's front end: saliences from the senses, with no memory of any kind."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from bgswitch.common.jit import Array, clip, helper, kernel
from bgswitch.common.parameters import Parameters, chosen
from bgswitch.common.records import record
from bgswitch.envs.foraging.layout import DISTANCE, SIZE, THREAT
from bgswitch.envs.foraging.task import DT

SEEK, FLEE, EXPLORE, REST, IN_PYTHON = range(5)  # the kinds of behaviour
PULL_RANGE = 4.0  # m


class Drives(Parameters):
    """A need's salience is `ceiling` × need^`exponent`, and a threat's is size^`exponent`."""

    ceiling: float = chosen(
        0.9, 0, 1, "salience of a need of 1; the predator's is 1", tune=(0.4, 1)
    )
    exponent: float = chosen(
        0.5, 0.05, 5, "under 1, salience rises fast and then flattens", tune=(0.1, 2)
    )
    pull: float = chosen(
        0.2, 0, 1, "share of a need's salience lost at 4 m from its trough; it aids persistence"
    )
    search: float = chosen(
        0.8, 0, 1, "share of a need's salience that urges exploring, if no trough is in sight"
    )
    caution: float = chosen(
        3.75, 0, 1000, "salience lost for each unit of a trough's `danger`", "s", (1, 8)
    )
    contentment: float = chosen(0.6, 0, 1, "salience of rest when there is no need")
    sated: float = chosen(
        0.15, 0.01, 1, "the largest need at which the salience of rest is 0", tune=(0.02, 0.8)
    )
    alarm_distance: float = chosen(2.0, 0, 100, "a threat this near has its full salience", "m")
    safe_distance: float = chosen(2.0, 0.01, 100, "how much further off its salience is 0", "m")
    selector_step: float = chosen(
        DT, 1e-4, DT, "the selector's longest step; its own `max_dt` may be shorter", "s"
    )


def drive_table(drives: Sequence[Drives]) -> Array:
    """A record for each lane."""
    rows = [tuple(vars(each).values()) for each in drives]
    return np.array(rows, record(double=Drives.model_fields))


@kernel
def fill_saliences(
    drives: Array, plan: Array, sources: Array, dangers: Array, observation: Array, salience: Array
) -> None:
    """`plan` has each channel's kind and resource; `sources`, where each resource's need and
    trough stand in an observation; `dangers`, each resource's."""
    for lane in range(len(observation)):
        senses, drive = observation[lane], drives[lane]
        for channel in range(len(plan)):
            kind, resource = plan[channel, 0], plan[channel, 1]
            if kind == SEEK:
                need, trough = sources[resource, 0], sources[resource, 1]
                nearness = 1 - drive.pull * min(senses[trough + DISTANCE] / PULL_RANGE, 1.0)
                urge = drive.ceiling * _curve(senses[need] * senses[trough + SIZE], drive)
                salience[lane, channel] = max(
                    urge * nearness - drive.caution * dangers[resource], 0
                )
            elif kind == FLEE:
                beyond = (senses[THREAT + DISTANCE] - drive.alarm_distance) / drive.safe_distance
                size = _curve(senses[THREAT + SIZE], drive)
                salience[lane, channel] = size * clip(1 - beyond, 0.0, 1.0)
            elif kind == EXPLORE:
                unmet = _curve(_unmet(senses, sources), drive)
                salience[lane, channel] = drive.ceiling * drive.search * unmet
            elif kind == REST:
                largest = np.float32(0)
                for source in range(len(sources)):
                    largest = max(largest, senses[sources[source, 0]])
                salience[lane, channel] = drive.contentment * max(1 - largest / drive.sated, 0)


@helper
def _curve(level: Any, drive: Any) -> Any:
    return level ** np.float32(drive.exponent) if level > 0 else level


@helper
def _unmet(senses: Array, sources: Array) -> Any:
    """The largest need, in so far as no trough in sight can meet it."""
    largest = np.float32(0)
    for source in range(len(sources)):
        need, fullest = sources[source, 0], np.float32(0)
        for other in range(len(sources)):
            if sources[other, 0] == need:
                fullest = max(fullest, senses[sources[other, 1] + SIZE])
        largest = max(largest, senses[need] * (np.float32(1) - fullest))
    return largest
