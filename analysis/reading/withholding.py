"""Stop trials and no-go trials: which they are, their delays, and whether a key was pressed."""

import re
from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pandas as pd

from bgswitch.analysis.reading import cells, columns, guesses
from bgswitch.analysis.reading.cells import each, folded, key, listed
from bgswitch.analysis.reading.doubts import BLANK, Doubt
from bgswitch.common.errors import InputError

GO, STOP, NO_GO = "go", "stop", "no-go"
_WORDS = {
    r"no[ _.-]?go": NO_GO,
    r"no[nt]?[ _.-]?(stop|signal)": GO,
    r"stop|^signal$": STOP,
    r"(?<![a-z])go": GO,
}
_QUESTION = re.compile(r"(is[ _.]?)?(signal|stop([ _.]?(signal|trial))?|no[ _.-]?go([ _.]?trial)?)")
_DELAY = re.compile(r".*(ssd|delay|soa).*")
_NEVER = re.compile(r"[+-]?inf(inity)?")


class Marks(NamedTuple):
    column: str
    kinds: pd.Series
    """`GO`, `STOP`, `NO_GO`, or empty in a row that is no trial. Any other label is NaN."""


def marks(table: pd.DataFrame, few: dict[str, set[str]], given: str | None) -> Marks | None:
    """The column that tells go trials from the others, if there is one."""
    if given is not None:
        return _given(table, given)
    responses = columns.matching(table, columns.NAMES["response"])
    found = {}
    for name, values in few.items():
        if name in responses:
            continue
        coding = {value: _kind(name, value) for value in values}
        kinds = set(coding.values()) - {None}
        if kinds == {NO_GO} and None in coding.values() and columns.interleaved(table[name]):
            option = f"{name}={','.join(sorted(value for value in values if coding[value]))}"
            raise Doubt(
                f"Column {name!r} holds {listed(sorted(values))}. If all but the no-go trials call "
                f"for a response, give --withhold {option!r}, and if not, use --where.",
                withhold=option,
            )
        if kinds <= {GO} or not (GO in kinds or _QUESTION.fullmatch(key(name))):
            continue
        own = each(table[name]).map(coding | {"": "" if GO in kinds else GO})
        # `go_only` and `stop_task` may name blocks, and `gold` and `stop` may be stimuli.
        plain = all(len(value) <= 5 for value in values if coding[value])
        if (plain or columns.interleaved(own)) and own.isna().mean() < 0.7:
            found[name] = own
    if not found:
        return None
    names = sorted(found, key=lambda name: found[name].isna().sum())
    held = pd.DataFrame({name: found[name].isin([STOP, NO_GO]) for name in names})
    name = columns.the_one(held, names, "withhold", "stop or no-go trials")
    return Marks(name, found[name])


def only_go(table: pd.DataFrame, few: dict[str, set[str]]) -> Marks | None:
    """For a run with no stop signals, whose trials may carry a delay all the same."""
    for name, values in few.items():
        plain = values == {GO} or _QUESTION.fullmatch(key(name))
        if plain and {_kind(name, value) for value in values} == {GO}:
            return Marks(name, each(table[name], lambda text: GO if key(text) else ""))
    return None


def _kind(name: str, value: str) -> str | None:
    if _QUESTION.fullmatch(key(name)) and value in cells.TRUTH:
        return (NO_GO if "go" in key(name) else STOP) if cells.TRUTH[value] else GO
    return next((kind for words, kind in _WORDS.items() if re.search(words, value)), None)


def _given(table: pd.DataFrame, given: str) -> Marks:
    name, sign, wanted = (given, "", "") if given in table else given.partition("=")
    name = columns.named(table, name, "--withhold")
    values = each(table[name])
    if sign:
        held = values.isin([key(value) for value in wanted.split(",")])
        kinds = pd.Series(np.where(held, NO_GO, GO), table.index)
    else:
        kinds = each(values, lambda value: _kind(name, value) if value else GO)
    if not kinds.isin([STOP, NO_GO]).any():
        raise InputError(
            f"--withhold {given} marks no trial: column {name!r} holds {listed(values.unique())}. "
            "Give it as COL=VALUE, with the value of the stop or no-go trials."
        )
    blank = (values == "") & (kinds == GO)
    return Marks(name, kinds.mask(blank, "") if ((kinds == GO) & ~blank).any() else kinds)


def require_known(table: pd.DataFrame, found: Marks) -> None:
    others = list(each(table[found.column])[found.kinds[table.index].isna()].unique())
    if others:
        raise Doubt(
            f"Column {found.column!r} holds {listed(others)} beside go trials and those on which "
            "to withhold. Leave such rows out with --where, or give --withhold COL=VALUE, and all "
            "other values are go trials.",
            where=[f"{found.column}!={value}" for value in others],
        )


def doubt_missing_delays(table: pd.DataFrame, found: Marks) -> Doubt:
    likely = columns.matching(table, _DELAY)
    return Doubt(
        f"Column {found.column!r} marks stop trials, but no column is recognised as their delay. "
        "Name it with --ssd, or give --task go-nogo if there was none.",
        None if len(likely) == 1 else {"ssd": BLANK},
        **{"ssd": likely[0]} if len(likely) == 1 else {"task": "go-nogo"},
    )


def stop_delays(table: pd.DataFrame, name: str, found: Marks | None, notes: list[str]) -> pd.Series:
    """In seconds, and NaN on a go trial."""
    never = each(table[name], lambda text: bool(_NEVER.fullmatch(folded(text)))).astype(bool)
    delays = cells.plain_numbers(table[name].mask(never, ""), "Empty the cell on a go trial.")
    if found:
        held = found.kinds[table.index] != GO
        if (lacking := held & delays.isna()).any():
            label = table[found.column][lacking].iloc[0]
            whole = lacking[table[found.column] == label].all()
            raise Doubt(
                f"Row {lacking.idxmax()} is marked {label!r} in column {found.column!r}, but has "
                f"no delay in {name!r}. Fill that in, or leave such rows out with --where.",
                None,
                **{"where": f"{found.column}!={label}"} if whole else {},
            )
        delays = delays.where(held)
    elif (delays <= 0).sum() > delays.count() / 2 and delays.count() > len(delays) / 2:
        delays = delays.where(delays != delays.mode()[0])
    if delays.notna().all():
        raise Doubt(
            f"Column {name!r} has a delay on every trial. Say which are the stop trials with "
            "--withhold COL=VALUE.",
            {"withhold": f"{BLANK}={BLANK}"},
        )
    unit = "ms" if delays.abs().max() > 10 else "s"
    notes.append(f"ssd: column {name!r}, in {unit}")
    return (delays / (1000 if unit == "ms" else 1)).round(9)


def pressed_without_a_time(
    times: pd.Series, withhold: pd.Series, marked_right: pd.Series, keys: pd.Series | None
) -> pd.Series:
    """Trials with no positive time in which the file shows a response all the same.

    A column is evidence only if it says of some withheld trial that there was none.
    """
    untimed = ~(times > 0)
    signs = [withhold & ~marked_right]
    if keys is not None:
        signs.append(keys.isin(set(keys[~untimed]) - {""}))
    pressed = (times < 0) & ~times.duplicated(keep=False) & (times[times < 0].nunique() > 2)
    for sign in signs:
        pressed |= sign & (~sign & withhold & untimed).any()
    return pressed & untimed


def doubt_untimed(
    table: pd.DataFrame, rt: str, untimed: pd.Series, blank: pd.Series, used: Collection[str]
) -> Doubt:
    """`untimed` are responses with no time, among the stop or no-go trials that are `blank`."""
    found = (
        f"{untimed.sum():,} stop or no-go trials, such as row {untimed.idxmax()}, are marked as "
        f"failed or have a key, but have no time in {rt!r}. "
    )
    if cause := times_elsewhere(table, rt, blank, used):
        return Doubt(found + str(cause), **cause.options)
    return Doubt(
        found + "Join the column that has it with --rt A+B, or count them as premature responses "
        "with --accept untimed-responses."
    )


def times_elsewhere(
    table: pd.DataFrame, rt: str, rows: pd.Series, used: Collection[str]
) -> Doubt | None:
    if not (others := guesses.other_times(table, rt, rows, used)):
        return None
    joined = "+".join([rt, *others])
    return Doubt(f"The times seem to be in {listed(others)}: give --rt {joined!r}.", rt=joined)


def refuse_unmarked(table: pd.DataFrame, answered: pd.Series, right: pd.Series) -> None:
    """Stop if, under some label, a trial is marked correct exactly when it has no response."""
    if (right & ~answered).sum() >= guesses.FEWEST:
        for name, value, rows in guesses.labels_within(table, right != answered):
            held = (rows & ~answered & right).sum()
            if value and held >= 0.9 * (right & ~answered).sum() and not columns.is_a_score(name):
                raise Doubt(
                    f"Where {name!r} is {value!r}, trials with no response are marked correct. If "
                    f"they are stop or no-go trials, give --withhold '{name}={value}', and if not, "
                    "leave them out with --where.",
                    withhold=f"{name}={value}",
                )
