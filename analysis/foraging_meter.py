"""The measures of a foraging run, from its trace alone. docs/measures.md defines them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from bgswitch.analysis.bout_meter import BoutMeter, ratio
from bgswitch.analysis.bout_tally import FLIGHT
from bgswitch.analysis.stalls import Progress, Stalls
from bgswitch.analysis.threats import Threats
from bgswitch.common.jit import Array, kernel


class ForagingMeter(BoutMeter):
    """`inventory` names the needs, supplies and fates. `stay` is the predator's, in seconds."""

    def __init__(
        self,
        batch: int,
        behaviours: Sequence[str],
        dt: float,
        inventory: Any,
        full_rows: int,
        stay: float,
        progress: Progress,
    ) -> None:
        super().__init__(batch, behaviours, dt)
        self._inventory, self._full_rows = inventory, full_rows
        self._flee = behaviours.index("flee")
        self._roles[self._flee] = FLIGHT
        for index, supply in enumerate(inventory.supplies):
            self._roles[behaviours.index(supply.behaviour)] = index
        self._stalls = Stalls(batch, behaviours, dt, inventory, progress)
        self._threats = Threats(batch, dt, stay)
        self._fate = np.zeros(batch, np.intp)
        # Summed over time: well-being, speed, each need and each intake.
        self._sums = np.zeros((2 + len(inventory.needs) + len(inventory.supplies), batch))

    def feed(self, block: Mapping[str, Array]) -> None:
        needs = np.array([block[need.name] for need in self._inventory.needs])
        intakes = np.array([block[supply.column] for supply in self._inventory.supplies])
        largest, body = needs.max(axis=0), self._stalls.feed(block, needs, intakes)
        self._threats.feed(block, largest, self._tally(block, body) == self._flee)
        summed = np.concatenate([[1 - largest, block["speed"]], needs, intakes])
        _add_rows(summed, body.active, self._sums)
        self._fate = block["fate"][-1].astype(np.intp)

    def columns(self) -> dict[str, Array]:
        t, dt, needs = self._tallies, self._dt, self._inventory.needs
        rows, dead = t["rows"], self._fate > 0
        well_being, speed, *sums = self._sums
        intakes = zip(self._inventory.supplies, sums[len(needs) :], strict=True)
        return {
            "survival_s": (rows * dt).round(9),
            "survived": ~dead,
            "fate": np.array(self._inventory.fates)[self._fate],
            "well_being": well_being / np.where(dead, self._full_rows, rows),
            "dithers_per_min": self._rate("dithers"),
            **self._stalls.columns(rows),
            **self._threats.columns(dead),
            "meal_s": ratio(t["meal_rows"] * dt, t["meals"]),
            "meal_intake": ratio(t["meal_intake"], t["meals"]),
            "challenger_lead": ratio(t["lead"], t["challenges"]),
            "mean_speed": ratio(speed, rows),
            **{f"mean_{need.name}": ratio(sums[n], rows) for n, need in enumerate(needs)},
            **{f"{supply.name}_intake": total.copy() for supply, total in intakes},
            **super().columns(),
        }


@kernel
def _add_rows(values: Array, active: Array, sums: Array) -> None:
    """Row by row, so that a sum does not depend on how the trace is cut, as NumPy's would."""
    for kind in range(len(sums)):
        for row in range(len(active)):
            for lane in range(active.shape[1]):
                sums[kind, lane] += values[kind, row, lane] * active[row, lane]
