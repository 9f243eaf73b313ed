"""The measures of selection that need no knowledge of the task. docs/measures.md defines them."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from bgswitch.analysis.bout_tally import BOUT, OTHER, TALLY, tally
from bgswitch.analysis.gates import STATES
from bgswitch.common.jit import Array

if TYPE_CHECKING:
    import pandas as pd


def require_channel_names(names: Sequence[str]) -> None:
    """Each behaviour gets a measure named after it, which must not hide another."""
    for name in names:
        if names.count(name) > 1:
            raise ValueError(f"two behaviours have the name {name!r}.")
        if name in ("idle", "stalled", "unclean", *STATES):
            raise ValueError(f"{name!r} cannot name a behaviour, since {name}_share is a measure.")


class Body(NamedTuple):
    """What the body did, in each row and lane."""

    active: Array
    intake: Array
    """Of each resource, along the first axis."""
    feeding: Array
    """The channel whose resource it takes in, or -1."""
    still: Array
    """The rows since it last got anywhere."""
    patience: int
    """As many rows as that end a bout."""


class BoutMeter:
    """Takes a batch's trace block by block. Bouts are kept for the first lane only."""

    def __init__(self, batch: int, behaviours: Sequence[str], dt: float) -> None:
        self._behaviours, self._dt = np.array(behaviours), dt
        self._roles = np.full(len(behaviours), OTHER)
        self._tallies = np.zeros(batch, TALLY)
        for name in "current", "now", "spell", "spell_before", "last_full":
            self._tallies[name] = -1
        self._states = np.zeros((batch, len(STATES)), np.int64)
        self._rows_doing = np.zeros((batch, len(behaviours)), np.int64)
        self._bouts, self._count = np.zeros(0, BOUT), 0

    def feed(self, block: Mapping[str, Array]) -> None:
        """Each value of `block` is (rows, batch, …)."""
        nothing = np.zeros(block["gate"].shape[:2], np.float32)
        never = np.zeros(nothing.shape, np.int64)
        self._tally(block, Body(nothing + 1, nothing[None], never - 1, never, 1))

    def columns(self) -> dict[str, Array]:
        """Every measure, with a value for each lane. One that is undefined is NaN."""
        t, rows = self._tallies, self._tallies["rows"]
        return {
            **{
                f"{name}_per_min": self._rate(name)
                for name in ("switches", "reversals", "flickers")
            },
            "switching_time_s": ratio(t["handover_rows"] * self._dt, t["handovers"]),
            "vigour": ratio(t["vigour"], rows),
            "idle_share": ratio(rows - self._rows_doing.sum(axis=1), rows),
            **_shares(self._behaviours, self._rows_doing, rows),
            **_shares(STATES, self._states, rows),
        }

    def metrics(self) -> list[dict[str, Any]]:
        columns = {name: values.tolist() for name, values in self.columns().items()}
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    def tables(self) -> "dict[str, pd.DataFrame]":
        import pandas as pd

        bouts = self._bouts[: self._count]
        table = {
            "behaviour": self._behaviours[bouts["behaviour"]],
            "start": (bouts["start"] * self._dt).round(9),
            "end": (bouts["end"] * self._dt).round(9),
        }
        if (self._roles >= 0).any():
            table |= {"intake": bouts["intake"].round(6), "dither": bouts["dither"] > 0}
        return {"bouts": pd.DataFrame(table)}

    def _rate(self, name: str) -> Array:
        return ratio(self._tallies[name], self._tallies["rows"] * self._dt / 60)

    def _tally(self, block: Mapping[str, Array], body: Body) -> Array:
        """Returns the current behaviour in each row and lane."""
        active = body.active
        if len(self._bouts) <= self._count + len(active):
            room = np.zeros(len(self._bouts) + len(active) + 1, BOUT)
            self._bouts = np.concatenate([self._bouts, room], dtype=BOUT)
        # Contiguous, so that one compiled form serves.
        columns = *map(np.ascontiguousarray, (block["gate"], block["salience"])), *body
        totals, doing = (self._tallies, self._states, self._rows_doing), np.empty(active.shape, int)
        self._count = tally(self._dt, self._roles, columns, totals, doing, self._bouts, self._count)
        return doing


def ratio(top: Array, bottom: Array) -> Array:
    return np.divide(top, bottom, out=np.full(len(top), np.nan), where=bottom > 0)


def _shares(names: Sequence[str] | Array, counts: Array, rows: Array) -> dict[str, Array]:
    return {f"{name}_share": ratio(counts[:, index], rows) for index, name in enumerate(names)}
