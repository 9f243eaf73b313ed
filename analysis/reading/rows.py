"""Which rows of a file are wanted."""

import re

import pandas as pd

from bgswitch.analysis.reading.cells import TRUTH, YES, each, key, listed
from bgswitch.analysis.reading.columns import is_a_score, named
from bgswitch.analysis.reading.doubts import Doubt
from bgswitch.analysis.reading.guesses import labels_within
from bgswitch.analysis.reading.layout import Layout

_PRACTICE = r"(?<![a-z])(prac|warm.?up{})"
_PRACTICE_MARK = re.compile(r"(is)?.?(prac(ti[cs]e)?|training|warm.?up).?(mode|trial)?")
_SCREEN = re.compile(r"fixation|feedback|instruction|^continue")


def selected(table: pd.DataFrame, layout: Layout) -> pd.Series:
    """The rows that pass `--where`. Several values for one column are alternatives."""
    passing = pd.Series(True, table.index)
    wanted: dict[str, list[str]] = {}
    for name, keep, value in layout.filters():
        column = named(table, name, "--where")
        if keep:
            wanted.setdefault(column, []).append(key(value))
        else:
            passing &= each(table[column]) != key(value)
    for column, values in wanted.items():
        passing &= each(table[column]).isin(values)
    return passing


def missing(table: pd.DataFrame) -> pd.Index:
    """The numbers of the rows that were dropped from among these."""
    whole = pd.RangeIndex(table.index[0], table.index[-1]) if len(table) else table.index
    return whole.difference(table.index)


def nothing_selected(table: pd.DataFrame, layout: Layout) -> str:
    columns = dict.fromkeys(named(table, name, "--where") for name, _, _ in layout.filters())
    held = (f" {column!r} holds {listed(table[column].unique())}." for column in columns)
    return "No row passes --where." + "".join(held) if columns else "It has no rows."


def refuse_mixed(
    table: pd.DataFrame, few: dict[str, set[str]], layout: Layout, trains: bool
) -> None:
    """Stop if practice trials, or screens that are no trials, stand among the trials.

    With `trains`, training is part of the task.
    """
    practice = re.compile(_PRACTICE.format("" if trains else "|train"))
    chosen = {key(column) for column, keep, _ in layout.filters() if keep}
    for name, values in few.items():
        short = sorted(value for value in values if len(value) <= 30)
        suspects = [value for value in short if _SCREEN.search(value)]
        if not layout.keep_practice:
            suspects += [value for value in short if practice.search(value)]
            if _PRACTICE_MARK.fullmatch(key(name)) and not (trains and "train" in key(name)):
                suspects += [value for value in short if value in YES]
        if suspects and values - set(suspects) and key(name) not in chosen:
            keep = "" if _SCREEN.search(suspects[0]) else ", or keep them with --keep-practice"
            raise Doubt(
                f"Some rows may not be test trials: column {name!r} holds {listed(sorted(values))}."
                f" Leave them out with --where '{name}!={suspects[0]}'{keep}.",
                where=[f"{name}!={value}" for value in suspects],
            )
    for name in () if layout.keep_practice else table:
        if key(name) not in chosen and (practice.search(key(name)) or "practi" in key(name)):
            _refuse_practice_column(each(table[name]))


def _refuse_practice_column(values: pd.Series) -> None:
    """A loop's counter, or a mark, that is set only while people practise."""
    name, counter = values.name, ".this" in key(str(values.name))
    unset = [""] if counter else ["", *(TRUTH.keys() - YES)]
    marked = ~values.isin(unset)
    if 0 < marked.mean() < (1 if counter else 0.5):
        where = [f"{name}={value}" for value in values[~marked].unique()]
        raise Doubt(
            f"{marked.sum():,} rows may be practice: only they are marked in column {name!r}. "
            f"Leave them out with --where {where[0]!r}, or keep them with --keep-practice.",
            where=where,
        )


def refuse_slow_errors(table: pd.DataFrame, rt: pd.Series, right: pd.Series) -> None:
    """Stop if the rows under some label are all errors, and slower than any trial: screens."""
    wrong = (rt > 0) & ~right
    for name, value, rows in labels_within(table, wrong):
        if not is_a_score(name) and rt[rows].median() > rt[right].quantile(0.99):
            raise Doubt(
                f"The {rows.sum():,} rows where {name!r} is {value!r} are all slow errors, so they "
                f"may be no trials. Leave them out with --where '{name}!={value}', or keep them "
                "with --accept slow-errors.",
                where=f"{name}!={value}",
            )


def never_answered(table: pd.DataFrame, omitted: pd.Series) -> Doubt | None:
    """The label that most omissions have, and no other trial."""
    for name, value, rows in labels_within(table, omitted):
        if not is_a_score(name) and rows.sum() > omitted.sum() / 2:
            return Doubt(
                f"No row where {name!r} is {value!r} has one. If those are no trials, give --where "
                f"'{name}!={value}', and if they call for none, --withhold '{name}={value}'.",
                where=f"{name}!={value}",
            )
    return None
