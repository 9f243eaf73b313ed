"""Which trial follows which: blocks and trial numbers."""

import numpy as np
import pandas as pd

from bgswitch.analysis.reading.cells import each
from bgswitch.analysis.reading.doubts import Doubt


def ranks(column: pd.Series) -> np.ndarray:
    """By value if the cells are numbers, and otherwise by first appearance."""
    codes, values = pd.factorize(each(column).to_numpy())
    numbers = pd.to_numeric(values, errors="coerce")
    return codes if np.isnan(numbers).any() else numbers[codes]


def counts_trials(column: pd.Series, within: list[pd.Series]) -> bool:
    """Whether a column of "blocks" has a new value on nearly every row, as E-Prime's can."""
    sizes = column.groupby([*within, column], dropna=False).size()
    return len(column) > 2 * column.groupby(within, dropna=False).ngroups and sizes.median() == 1


def trial_numbers(column: pd.Series, within: list[pd.Series]) -> pd.Series:
    numbers = pd.to_numeric(each(column), errors="coerce")
    whole = (numbers % 1 == 0) & (numbers.abs() < 1e15)
    again = numbers.groupby(within, dropna=False).diff() == 0
    for bad, why in (
        (~whole, "which is not a trial's number"),
        (again, f"as the trial before does. If it counts blocks, add --block {column.name!r}"),
    ):
        if bad.any():
            raise Doubt(
                f"Column {column.name!r} holds {column[bad].iloc[0][:60]!r} in row {bad.idxmax()}, "
                f"{why}. If a trial has several rows, keep one with --where. Otherwise name "
                "another --trial, or take the order of the rows with --trial rows.",
                trial="rows",
            )
    return numbers.astype(np.int64)


def follows(trials: pd.DataFrame) -> np.ndarray:
    """Whether each row is the trial straight after the row above, in the same block."""
    result = np.diff(trials["trial"].to_numpy(), prepend=np.nan) == 1
    for name in ("participant", "block"):
        values = trials[name].to_numpy()
        result[1:] &= values[1:] == values[:-1]
    return result


def in_blocks(trials: pd.DataFrame) -> pd.DataFrame:
    """Sorted, with each participant's blocks numbered from 1."""
    trials["person"] = pd.factorize(trials["participant"])[0]
    keys = ["person", "file", "stretch"]
    stretch = trials.groupby(keys)["trial"]
    # Trial numbers that start again mark a block that the file does not name.
    repeats = trials.duplicated([*keys, "trial"]).groupby(stretch.ngroup()).transform("any")
    trials["restart"] = (repeats & (stretch.diff() <= 0)).groupby(stretch.ngroup()).cumsum()
    if trials["restart"].max() > 2 and trials.groupby([*keys, "restart"]).size().median() < 3:
        raise Doubt(
            "The trial numbers repeat, out of order, so blocks cannot be told apart. Name the "
            "--block and the --participant, or take the order of the rows with --trial rows.",
            trial="rows",
        )
    block = trials.groupby([*keys, "restart"]).ngroup()
    trials["block"] = block - block.groupby(trials["person"]).transform("min") + 1
    return trials.iloc[np.lexsort((trials["trial"], block))]
