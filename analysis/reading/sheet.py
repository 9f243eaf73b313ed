"""One file while it is read: the rows that are still in, and what has been taken for what."""

import pandas as pd

from bgswitch.analysis.reading import columns
from bgswitch.analysis.reading.cells import key
from bgswitch.analysis.reading.doubts import Doubt
from bgswitch.analysis.reading.layout import Layout
from bgswitch.common.errors import InputError

OWN_COLUMNS = [
    *("participant", "block", "trial", "task", "congruency", "soa", "response", "correct", "rt")
]
OF_ANY_TASK = {"participant", "block", "trial", "response", "correct", "outcome", "rt"}


class Sheet:
    def __init__(self, name: str, whole: pd.DataFrame, wanted: pd.Series, layout: Layout) -> None:
        self.name, self.whole, self.table, self.layout = name, whole, whole[wanted], layout
        self.unwanted = whole.index[~wanted]
        self.own = any(set(each) <= set(map(key, whole)) for each in (OWN_COLUMNS, OF_ANY_TASK))
        """Whether bgswitch wrote it."""
        self.notes: list[str] = []
        self.left_out: dict[str, pd.Index] = {}
        self.causes: dict[str, Doubt] = {}
        """Why a check of the reading might fail, by the check's name."""
        self.by = {columns.named(whole, name, "--by") for name in layout.by}
        self.used = self.by | {columns.named(whole, x, "--where") for x, *_ in layout.filters()}

    def given(self, role: str) -> str | None:
        """The column that the option `role` names."""
        name = getattr(self.layout, role)
        if name is not None:
            self.used.add(name := columns.named(self.whole, name, f"--{role}"))
        return name

    def column(self, role: str) -> str | None:
        """The one that is given, or else the one that is recognised."""
        return self.given(role) or columns.optional_column(self.table, role)

    def keep(self, kept: pd.Series, why_not: str) -> None:
        kept = kept[self.table.index]
        if not kept.any():
            raise InputError(f"It holds no trials: every row {why_not}.")
        if not kept.all():
            self.left_out[why_not], self.table = self.table.index[~kept], self.table[kept]
