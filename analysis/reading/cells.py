"""What the text in a column means."""

import re
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from bgswitch.common.errors import InputError, unknown
from bgswitch.common.tables import unguarded

CONGRUENCIES = ("congruent", "incongruent", "neutral")
MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "#null!", "none", "undefined", "[]", ".", "-"}
MISSING |= {"--", "–", "—", "?", "\\n"}
TRUTH = {
    **dict.fromkeys(("1", "true", "t", "yes", "y", "wahr", "vrai"), True),
    **dict.fromkeys(("0", "false", "f", "no", "n", "falsch", "faux"), False),
}
YES = {word for word, truth in TRUTH.items() if truth}
_OUTCOMES = {
    **dict.fromkeys(("correct", "corr", "hit"), True),
    **dict.fromkeys(("incorrect", "wrong", "error", "miss", "timeout", "omission"), False),
}
_CONGRUENT = ("congruent", "congr", "cong", "con", "c", "compatible", "comp", "consistent")
CONGRUENCY_WORDS = {
    **dict.fromkeys(_CONGRUENT, "congruent"),
    **dict.fromkeys(("inc", "i", *(f"in{word}" for word in _CONGRUENT), "ic"), "incongruent"),
    **dict.fromkeys(("neutral", "neut", "neu", "n"), "neutral"),
}
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.ASCII)
# A mark before three digits is surely for thousands if it is a space, or the other mark follows.
_THOUSANDS = re.compile(r"(?<=\d)(\s(?=\d{3}\b)|,(?=\d{3}\.)|\.(?=\d{3},))")
_GROUPED = re.compile(r"[1-9]\d?[.,]\d{3}")


def folded(text: str) -> str:
    return " ".join(text.split()).casefold()


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(folded(text)))


def key(text: str) -> str:
    """One spelling for cells that mean the same: ` 01` and `1,0` are `1`, and `NA` is empty."""
    text = folded(text).removeprefix("'").replace("−", "-")
    if _NUMBER.fullmatch(text):
        return f"{float(text.replace(',', '.')):.15g}"
    return "" if text in MISSING else text


def level(text: str) -> str:
    """As `key`, for a condition, which may well be called `none`."""
    return "none" if folded(text) == "none" else key(text)


def each(cells: pd.Series, meaning: Callable[[str], Any] = key) -> pd.Series:
    """`meaning` of every cell, worked out once for each distinct text."""
    codes, texts = pd.factorize(cells.to_numpy())
    meanings = np.array([meaning(text) for text in texts], object)
    return pd.Series(meanings[codes], cells.index, object, cells.name)


def distinct(cells: pd.Series) -> set[str]:
    return {key(text) for text in cells.unique()} - {""}


def listed(values: Iterable[object], limit: int = 10) -> str:
    shown = [repr(value)[:60] for value in values]
    more = f" and {len(shown) - limit} more" if len(shown) > limit else ""
    return ", ".join(shown[:limit]) + more


def refuse(cells: pd.Series, bad: pd.Series, why: str) -> None:
    if bad.any():
        row = bad.idxmax()
        raise InputError(f"Column {cells.name!r} holds {cells[row][:60]!r} in row {row}, {why}")


def numbers_or_text(cells: pd.Series) -> pd.Series:
    keys = each(cells)
    numbers = pd.to_numeric(keys, errors="coerce")
    return numbers if numbers.notna().eq(keys != "").all() else each(cells, unguarded)


def plain_numbers(cells: pd.Series, remedy: str) -> pd.Series:
    """With NaN for a missing one."""
    numbers = pd.to_numeric(cells, errors="coerce").astype(float)
    odd = numbers.isna()
    # PsychoPy writes a list when it stores all keys.
    texts = each(cells[odd], lambda text: key(_THOUSANDS.sub("", text.strip(" []"))))
    numbers[odd] = pd.to_numeric(texts, errors="coerce")
    unread = (texts != "") & numbers[odd].isna()
    refuse(cells, unread, f"which is not a plain number. {remedy}")
    refuse(cells, np.isinf(numbers), "which is not a finite number.")
    return numbers


def reaction_times(cells: pd.Series) -> pd.Series:
    """In the file's unit."""
    times = plain_numbers(cells, "Empty the cell if there was no response.")
    # Among whole milliseconds, 1,234 is hardly a time of 1.234.
    large = times[times >= 100]
    if len(large) > times.between(0, 1, "neither").sum() and (large % 1 == 0).all():
        grouped = each(cells[times < 100], lambda text: bool(_GROUPED.fullmatch(text.strip())))
        refuse(cells, grouped.astype(bool), "which may have a thousands separator. Remove it.")
    return times


def congruency_coding(name: str, given: str | None) -> dict[str, str]:
    """What each value stands for. Yes and no mean something only if the name is a question."""
    coding = dict(CONGRUENCY_WORDS)
    asked = CONGRUENCY_WORDS.get(re.sub(r"^is[ _.]?|\?$", "", folded(name)))
    if asked in CONGRUENCIES[:2] and len(name) > 6:
        other = CONGRUENCIES[asked == "congruent"]
        coding |= {word: asked if truth else other for word, truth in TRUTH.items()}
    for pair in given.split(",") if given else ():
        value, sign, meaning = pair.rpartition("=")
        if not sign:
            raise InputError(f"--coding takes VALUE=CONGRUENCY,VALUE=CONGRUENCY, not {given!r}.")
        if folded(meaning) not in CONGRUENCY_WORDS:
            raise unknown("congruency, in --coding,", meaning, CONGRUENCIES)
        coding[key(value)] = CONGRUENCY_WORDS[folded(meaning)]
    return coding


def correctness_coding(name: str) -> dict[str, bool]:
    """Whether each value stands for a correct response. In a column of errors, 1 does not."""
    errors = bool(re.search(r"(^|[^a-z]|is)(err(ors?)?|incorrect|wrong)$", folded(name)))
    return {word: truth != errors for word, truth in TRUTH.items()} | _OUTCOMES
