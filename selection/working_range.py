"""Refuses saliences at which a circuit saturates, since the weaker channel can then win."""

import numpy as np

from bgswitch.common.errors import InputError
from bgswitch.common.jit import Array, kernel
from bgswitch.selection.columns import Columns
from bgswitch.selection.selector import Selector

BRIEF = 0.02  # s: the units smooth away an excursion that is shorter, as noise's are
ROUNDING = 1 + 1e-6


class WorkingRange:
    """`highest` is the most that each lane takes, before its gain, and `safe` what all take."""

    def __init__(self, lanes: Columns) -> None:
        self._lanes = lanes
        with np.errstate(divide="ignore"):
            self.highest = ROUNDING * lanes.salience_limit / lanes.gain
        self.safe = min(float(self.highest.min()), np.finfo(float).max)

    def require(self, rows: Array, row_time: float) -> None:
        """`rows` is (rows, batch or 1, channels), and each lasts for `row_time`."""
        span = min(len(rows), int(np.ceil(BRIEF / row_time - 1e-9)))
        lane, salience = _held_above(rows, self.highest, span)
        if lane >= 0:
            raise saturated(self._lanes.selectors[self._lanes.owners[lane]], salience)


def saturated(selector: Selector, salience: float, what: str = "A salience") -> InputError:
    limit = selector.salience_limit
    return InputError(
        f"{what} of {salience:.3g}, times selector.gain = {selector.gain:g}, is above the working "
        f"range of {selector.name!r}, which ends at {limit:g}. There the circuit saturates, and "
        "the weaker channel can win. Lower the saliences or the gain, or, to study saturation, "
        "set selector.allow_saturation=true."
    )


@kernel
def all_up_to(rows: Array, highest: float) -> bool:
    """Whether every value of a contiguous array is finite, and no more than `highest`."""
    within, flat = True, rows.reshape(rows.size)
    for index in range(len(flat)):
        within &= (flat[index] > -np.inf) & (flat[index] <= highest)
    return within


@kernel
def _held_above(rows: Array, highest: Array, span: int) -> tuple[int, float]:
    """The first lane, or -1, with a salience that is too high for `span` rows on end."""
    for lane in range(len(highest)):
        for channel in range(rows.shape[2]):
            count = 0
            for salience in rows[:, min(lane, rows.shape[1] - 1), channel]:
                count = count + 1 if salience > highest[lane] else 0
                if count == span:
                    return lane, salience
    return -1, 0.0
