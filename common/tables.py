"""CSV files in which users' text stays text when a spreadsheet opens them."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from bgswitch.common.errors import InputError

_FORMULA_START = ("=", "+", "-", "@", "\t", "\r")


def guarded(value: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    if isinstance(value, str) and value.lstrip("'").startswith(_FORMULA_START):
        return "'" + value
    return value


def unguarded(value: object) -> object:
    """The inverse of `guarded`."""
    if isinstance(value, str) and value.lstrip("'").startswith(_FORMULA_START):
        return value.removeprefix("'")
    return value


def write_csv(table: pd.DataFrame, path: Path, append: bool = False) -> None:
    safe = table.rename(columns=guarded)
    for name in safe.select_dtypes(exclude=["number", "bool"]):
        if any(guarded(value) is not value for value in safe[name].unique()):
            safe[name] = safe[name].map(guarded)
    safe.to_csv(
        path, index=False, lineterminator="\n", mode="a" if append else "w", header=not append
    )


def read_csv(path: Path, columns: Sequence[str] | None = None) -> pd.DataFrame:
    """Read what `write_csv` wrote, which must have `columns` if they are given."""
    try:  # only an empty cell is missing: `None` and `NA` may be names
        table = pd.read_csv(path, usecols=columns, keep_default_na=False, na_values=[""])
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {path}: {error}") from None
    for name in table.select_dtypes(include="str"):
        table[name] = table[name].map(unguarded)
    return table
