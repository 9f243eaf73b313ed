"""What became of every row of the files."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from bgswitch.analysis.stopping import withholding

OUTCOMES = ("correct", "error", "omitted", "withheld", "failed", "premature")
LEFT_OUT = "left out: "


class Account:
    def __init__(self, files: Sequence[Path]) -> None:
        self._files = [str(file) for file in files]
        self._entries: list[tuple[str, np.ndarray, np.ndarray]] = []

    def leave_out(self, why: str, file: ArrayLike, rows: ArrayLike) -> None:
        """`file` holds places in the list of files."""
        self._add(LEFT_OUT + why, file, rows)

    def keep(self, trials: pd.DataFrame) -> None:
        rt, right, withhold = trials["rt"], trials["correct"] == 1, withholding(trials)
        cases = [rt <= 0, rt.isna() & right, withhold, rt.isna(), ~right]
        kinds = {"congruency": trials["congruency"]}
        if withhold.any():
            kinds["signal"] = withhold.map(
                {False: "go", True: "stop" if "ssd" in trials else "no-go"}
            )
        if "pair" in trials and "phase" in trials:
            kinds["phase"] = trials["phase"]
        outcome = np.select(cases, [5, 3, 4, 2, 1], 0)
        for (*kind, code), own in trials[["file", "row"]].groupby([*kinds.values(), outcome]):
            words = [str(word) for word in (*kind, OUTCOMES[code]) if word != ""]
            self._add(", ".join(words), own["file"], own["row"])

    def table(self) -> pd.DataFrame:
        """`file`, `row` and `read_as`, with the trials' kinds before the reasons to leave out."""
        labels, files, rows = zip(*self._entries, strict=True)
        kinds = sorted(dict.fromkeys(labels), key=lambda label: label.startswith(LEFT_OUT))
        codes = np.repeat(list(map(kinds.index, labels)), list(map(len, rows)))
        table = {
            "file": pd.Categorical.from_codes(np.concatenate(files), self._files),
            "row": np.concatenate(rows),
            "read_as": pd.Categorical.from_codes(codes, kinds),
        }
        return pd.DataFrame(table).sort_values(["file", "row"], ignore_index=True)

    def _add(self, label: str, file: ArrayLike, rows: ArrayLike) -> None:
        if len(rows := np.asarray(rows)):
            self._entries.append((label, np.broadcast_to(file, rows.shape), rows))


def in_lines(rows: pd.DataFrame) -> list[str]:
    counts = [*rows["read_as"].value_counts(sort=False).items(), ("in all", len(rows))]
    return [f"{'rows':>10}  read as", *(f"{count:>10,}  {label}" for label, count in counts)]
