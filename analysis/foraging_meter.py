"""The measures of a foraging run, from its trace alone. docs/foraging.md defines them."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from bgswitch.analysis.foraging_tally import BOUT, COLUMNS, THREAT, new_tallies, tally
from bgswitch.analysis.gates import STATES
from bgswitch.common.jit import Array

if TYPE_CHECKING:
    import pandas as pd

HIGH_NEED = 0.5


class ForagingMeter:
    """Takes a batch's trace block by block. Bouts are kept for the first lane only."""

    def __init__(
        self, batch: int, behaviours: Sequence[str], fates: Sequence[str], dt: float, full_rows: int
    ) -> None:
        self._behaviours, self._fates = np.array(behaviours), np.array(fates)
        self._dt, self._full_rows = dt, full_rows
        self._tallies = new_tallies(batch, len(behaviours))
        self._latest = np.zeros(batch, BOUT)
        self._latest["lane"], self._latest["behaviour"] = np.arange(batch), -1
        self._bouts, self._threats = [np.empty(0, BOUT)], [np.empty(0, THREAT)]
        self._fate = np.zeros(batch, np.intp)

    def feed(self, block: Mapping[str, Array]) -> None:
        """Each value of `block` is (rows, batch, …)."""
        size = block["active"].size
        bouts, threats = np.empty(size, BOUT), np.empty(size, THREAT)
        columns = tuple(block[name] for name in COLUMNS)
        state = self._tallies, self._latest, bouts, threats
        ended, answered = tally(columns, block["gate"], block["salience"], self._dt, *state)
        if ended and bouts["lane"][0] == 0:
            self._bouts.append(bouts[: np.searchsorted(bouts["lane"][:ended], 1)].copy())
        if answered:
            self._threats.append(threats[:answered].copy())
        self._fate = block["fate"][-1].astype(np.intp)

    def columns(self) -> dict[str, Array]:
        """Every measure, with a value for each lane. One that is undefined is NaN."""
        t, dt = self._tallies, self._dt
        rows, minutes, dead = t["rows"], t["rows"] * dt / 60, self._fate > 0
        return {
            "survival_s": (rows * dt).round(9),
            "survived": ~dead,
            "fate": self._fates[self._fate],
            "well_being": t["well_being"] / np.where(dead, self._full_rows, rows),
            "switches_per_min": _ratio(t["switches"], minutes),
            "dithers_per_min": _ratio(t["dithers"], minutes),
            **self._interruptions(dead),
            "whims": t["whims"],
            "false_alarms": t["false_alarms"],
            "false_alarm_rate": _ratio(t["false_alarms"], t["whims"]),
            "meal_s": _ratio(t["meal_rows"] * dt, t["meals"]),
            "meal_intake": _ratio(t["meal_intake"], t["meals"]),
            "challenger_lead": _ratio(t["lead"], t["challenges"]),
            "switching_time_s": _ratio(t["handover_rows"] * dt, t["handovers"]),
            "vigour": _ratio(t["vigour"], rows),
            "mean_speed": _ratio(t["distance"], rows * dt),
            "idle_share": _ratio(rows - t["behaviours"].sum(axis=1), rows),
            **_shares(self._behaviours, t["behaviours"], rows),
            **_shares(STATES, t["states"], rows),
        }

    def metrics(self) -> list[dict[str, Any]]:
        columns = {name: values.tolist() for name, values in self.columns().items()}
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    def tables(self) -> "dict[str, pd.DataFrame]":
        import pandas as pd

        self._bouts = [np.concatenate(self._bouts)]
        bouts = np.concatenate([*self._bouts, self._latest[:1][self._latest["behaviour"][:1] >= 0]])
        table = {
            "behaviour": self._behaviours[bouts["behaviour"]],
            "start": (bouts["start"] * self._dt).round(9),
            "end": (bouts["end"] * self._dt).round(9),
            "intake": bouts["intake"].round(6),
            "dither": bouts["dither"] > 0,
        }
        return {"bouts": pd.DataFrame(table)}

    def _interruptions(self, dead: Array) -> dict[str, Array]:
        # A threat still unanswered at death is a miss. At the time limit it is left out.
        t, batch = self._tallies, len(dead)
        lanes = np.flatnonzero(dead & (t["threat_row"] > 0))
        fatal = np.ones(len(lanes), THREAT)
        fatal["lane"], fatal["need"] = lanes, t["threat_need"][lanes]
        fatal["rows"] = t["rows"][lanes] - t["threat_row"][lanes]
        threats = np.concatenate([*self._threats, fatal])
        high = threats["need"] >= HIGH_NEED
        return {
            "interruption_s": self._median_delay(threats),
            "interruption_low_need_s": self._median_delay(threats[~high]),
            "interruption_high_need_s": self._median_delay(threats[high]),
            "threats": np.bincount(threats["lane"], minlength=batch),
            "threats_missed": np.bincount(threats["lane"][threats["missed"] > 0], minlength=batch),
        }

    def _median_delay(self, threats: Array) -> Array:
        counts = np.bincount(threats["lane"], minlength=len(self._tallies))
        rows = np.append(np.sort(threats, order=["lane", "rows"])["rows"], 0)
        first = counts.cumsum() - counts
        middle = (rows[first + (counts - 1) // 2] + rows[first + counts // 2]) / 2
        return np.where(counts > 0, (middle * self._dt).round(9), np.nan)


def _ratio(top: Array, bottom: Array) -> Array:
    return np.divide(top, bottom, out=np.full(len(top), np.nan), where=bottom > 0)


def _shares(names: Sequence[str] | Array, counts: Array, rows: Array) -> dict[str, Array]:
    return {f"{name}_share": _ratio(counts[:, index], rows) for index, name in enumerate(names)}
