"""The forager's front end: saliences from the senses, with no memory of any kind."""

from typing import Any

from bgswitch.common.jit import Array, clip, helper, kernel
from bgswitch.common.parameters import Parameters, chosen
from bgswitch.envs.foraging.layout import DISTANCE, FOOD, HUNGER, SIZE, THIRST, THREAT, WATER

BEHAVIOURS = ("eat", "drink", "flee", "explore", "rest")
EAT, DRINK, FLEE, EXPLORE, REST = range(len(BEHAVIOURS))
NEED_CEILING = 0.7  # leaves a threat, at 1, room to unseat the greatest need
PULL_RANGE = 4.0  # m


class Drives(Parameters):
    pull: float = chosen(
        0.2, 0, 1, "share of a need's salience lost at 4 m from its trough; it aids persistence"
    )
    search: float = chosen(
        0.8, 0, 1, "share of a need that urges exploring, if its trough is unseen"
    )
    contentment: float = chosen(0.6, 0, NEED_CEILING, "salience of rest when there is no need")
    sated: float = chosen(0.35, 0.01, 1, "the larger need at which the salience of rest is 0")
    alarm_distance: float = chosen(2.0, 0, 100, "a threat this near has its full salience", "m")
    safe_distance: float = chosen(2.0, 0.01, 100, "how much further off its salience is 0", "m")

    def arguments(self) -> tuple[float, ...]:
        return tuple(float(value) for _, value in self)


@helper
def _appetite(senses: Array, need: int, trough: int, pull: float) -> float:
    nearness = 1 - pull * min(senses[trough + DISTANCE] / PULL_RANGE, 1.0)
    return NEED_CEILING * senses[need] * senses[trough + SIZE] * nearness


@kernel
def feel(drives: Any, observation: Array, salience: Array) -> None:
    """Fill `salience` (batch, behaviours). `drives` is `Drives.arguments()`."""
    pull, search, contentment, sated, alarm_distance, safe_distance = drives
    for lane in range(len(observation)):
        senses = observation[lane]
        unmet = max(
            senses[HUNGER] * (1 - senses[FOOD + SIZE]), senses[THIRST] * (1 - senses[WATER + SIZE])
        )
        beyond = (senses[THREAT + DISTANCE] - alarm_distance) / safe_distance
        salience[lane, EAT] = _appetite(senses, HUNGER, FOOD, pull)
        salience[lane, DRINK] = _appetite(senses, THIRST, WATER, pull)
        salience[lane, FLEE] = senses[THREAT + SIZE] * clip(1 - beyond, 0.0, 1.0)
        salience[lane, EXPLORE] = NEED_CEILING * search * unmet
        salience[lane, REST] = contentment * max(1 - max(senses[HUNGER], senses[THIRST]) / sated, 0)
