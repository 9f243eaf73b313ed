"""What the values in a table suggest. A guess is only ever proposed to the user."""

import re
from collections.abc import Collection, Iterator

import pandas as pd

from bgswitch.analysis.reading import columns
from bgswitch.analysis.reading.cells import each, folded

_TIME = re.compile(r"rt|time|latenc")
FEWEST = 4  # rows, for a pattern to be more than chance


def rt_column(table: pd.DataFrame) -> str | None:
    """Numbers of the size of reaction times, which neither count up nor take a few values."""
    likeness = {}
    for name in table:
        times = columns.positive(table[name]).dropna()
        sized = 0.15 < times.median() < 10 or 150 < times.median() < 10_000
        if sized and times.nunique() > min(len(times) / 2, 50) and (times.diff() > 0).mean() < 0.8:
            likeness[name] = bool(_TIME.search(folded(name))), len(times), times.nunique()
    return max(likeness, key=lambda name: likeness[name], default=None)


def correct_column(answered: pd.DataFrame, used: Collection[str]) -> str | None:
    """A column of responses that are coded by accuracy: of two codes, one is clearly commoner."""
    for name in columns.matching(answered, columns.NAMES["response"]):
        shares = each(answered[name]).value_counts(normalize=True)
        coded = len(shares) == 2 and set(shares.index) <= {"-1", "0", "1", "2"}
        if name not in used and coded and shares.max() > 0.6:
            return name
    return None


def other_times(table: pd.DataFrame, rt: str, rows: pd.Series, used: Collection[str]) -> list[str]:
    """Columns that hold times like those of `rt` in some of `rows`, and in no others."""
    usual, found = columns.positive(table[rt]).median(), []
    for name in table:
        if name not in (*used, rt) and (times := columns.positive(table[name][rows])).count():
            varied = times.nunique() > min(times.count() / 2, 20)
            alike = varied and 0.4 < times.median() / usual < 2.5
            found += [name] * bool(alike and not columns.positive(table[name][~rows]).count())
    return found


def labels_within(table: pd.DataFrame, rows: pd.Series) -> Iterator[tuple[str, str, pd.Series]]:
    """Each column and value that stands only in `rows`, and where. The commonest come first."""
    found = []
    for name in columns.labels(table) if rows.sum() >= FEWEST else ():
        values = each(table[name])
        counts = values[rows].value_counts().drop(values[~rows].unique(), errors="ignore")
        found += [(count, name, value) for value, count in counts.items() if count >= FEWEST]
    for _, name, value in sorted(found, key=lambda entry: -entry[0]):
        yield name, str(value), each(table[name]) == value
