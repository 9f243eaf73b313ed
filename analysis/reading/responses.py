"""What a person did on each trial: answered rightly, answered wrongly, or did not answer."""

import re

import pandas as pd

from bgswitch.analysis.reading import cells, columns
from bgswitch.analysis.reading.cells import each, folded, key, listed
from bgswitch.analysis.reading.doubts import BLANK, Doubt
from bgswitch.analysis.reading.layout import Layout
from bgswitch.common.errors import InputError

_LATE = re.compile(r"time[ _-]?d?[ _-]?out|too[ _-]?(slow|late)|miss(ed)?|omission|no[ _-]?resp.*")
_NO_KEY = cells.MISSING - {".", "-", "?"}
AT_THE_END = 0.02  # s: programs log a time-out within a frame of their deadline


def no_key(text: str) -> bool:
    return folded(text) in _NO_KEY or bool(_LATE.fullmatch(folded(text)))


def other_routines(table: pd.DataFrame, rt: str) -> pd.Series:
    """Rows in which the RT's routine did not run, but another did, as in PsychoPy's practice."""
    scored = columns.matching(table, columns.RT_NAME) + columns.matching(table, columns.CORRECT)
    own = columns.beside(scored, rt)
    filled = table[scored].ne("")
    if len(own) < 2 or len(own) == len(scored):
        return pd.Series(False, table.index)
    return ~filled[own].any(axis=1) & filled.any(axis=1)


def timed_out(
    table: pd.DataFrame, rt: str, response: str | None, right: pd.Series, times: pd.Series
) -> pd.Series:
    """Rows that the file itself marks as unanswered, whatever RT it logs for them."""
    late = pd.Series(False, table.index)
    for name in columns.matching(table, _LATE):
        late |= each(table[name]).isin(cells.YES)
    for name in columns.beside(columns.matching(table, columns.OUTCOME), rt):
        late |= each(table[name], lambda text: bool(_LATE.fullmatch(folded(text)))).astype(bool)
    if response is not None:
        blank = each(table[response], no_key).astype(bool) | _minus_one_is_none(
            table[response], times
        )
        # A column that is blank on correct answers too does not hold the response.
        late |= blank & (not (blank & right).any())
    return late & ~right


def _minus_one_is_none(response: pd.Series, times: pd.Series) -> pd.Series:
    """Where -1 stands for no key: with the slowest times, or among other kinds of code."""
    keys = each(response)
    coded = keys == "-1"
    others = set(keys[~coded & (times > 0)])
    slowest = times[coded & (times > 0)].min() >= times[~coded].quantile(0.95)
    return coded & ((slowest and others != {"1"}) or (len(others) > 1 and "1" not in others))


def refuse_pile_at_the_end(rt: pd.Series, right: pd.Series) -> None:
    """Stop if the slowest trials are all errors of one length: they are time-outs, unmarked."""
    last = rt[(rt >= rt.max() - AT_THE_END) & ~right & ~(rt <= rt[right].max())]
    if right.any() and (len(last) > 2 or last.duplicated().any()):
        raise Doubt(
            f"The {len(last)} slowest trials are errors that all last about {last.min():g} s. If "
            f"they are time-outs, give --deadline {last.min():g}, and if not, a longer --deadline.",
            None,
            **{"deadline": float(last.min())} if 0.2 <= last.min() <= 60 else {},
        )


def marked_correct(
    column: pd.Series, answered: pd.Series, layout: Layout, notes: list[str]
) -> pd.Series:
    name, values = str(column.name), each(column)
    unscored = answered & (values == "")
    if unscored.any():
        raise Doubt(
            f"Column {name!r} holds {column[unscored].iloc[0]!r} in row {unscored.idxmax()}, which "
            f"has an RT. Leave such rows out with --where '{name}!='.",
            where=f"{name}!=",
        )
    present = sorted(values[answered].unique())
    coding = cells.correctness_coding(name) | {v: False for v in present if _LATE.fullmatch(v)}
    if layout.correct_value is not None:
        coding = {value: value == key(layout.correct_value) for value in present}
    right = [value for value in present if coding.get(value)]
    if not coding.keys() >= set(present) or (layout.correct_value and not right):
        shares = values[answered].value_counts(normalize=True)
        message = (
            f"Column {name!r} holds {listed(present)}. Say which of them marks a correct "
            "response with --correct-value, or name another column with --correct."
        )
        if layout.correct_value:
            raise InputError(message)
        blanks = None if shares.max() > 0.6 else {"correct_value": BLANK}
        raise Doubt(message, blanks, correct_value=shares.idxmax())
    notes.append(f"correct: column {name!r}" + f" ({listed(right)})" * bool(right))
    return values.isin(right)


def matches_target(response: pd.Series, target: pd.Series, notes: list[str]) -> pd.Series:
    same = each(response, _spelling) == each(target, _spelling)
    if not same.any():
        raise InputError(
            f"Column {response.name!r} never equals {target.name!r}, so they cannot say which "
            "trials are correct. Name a column of correctness with --correct."
        )
    notes.append(f"correct: where {response.name!r} equals {target.name!r}")
    return same


def _spelling(text: str) -> str:
    return key(text) or folded(text)
