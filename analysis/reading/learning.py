"""Learning tasks: the rewards, and which pair of options each trial offered."""

import re
from collections.abc import Collection

import pandas as pd

from bgswitch.analysis.reading import cells, columns
from bgswitch.analysis.reading.cells import each, key, listed, refuse
from bgswitch.analysis.reading.doubts import Doubt
from bgswitch.common.errors import InputError, require_range

SELECTION = "probabilistic-selection"
TRAINED = {"AB", "CD", "EF"}
BEST_FIRST = "ACEFDB"
MOST_STRAYS = 0.25  # with fewer rows that hold no pair, those are faults of the file
MAX_CUES = 200
_CUE = re.compile(r"(stim(ulus)?[ _.]?)?(cue|pair)([ _.]?(id|type|nr|no))?")
_MAYBE_CUE = re.compile(r"cond(ition)?|stim(ulus)?|(trial[ _.]?)?type|state|context")
_SIDE = r"((stim(ulus)?|symbol|option|image)[ _.]?)?{}([ _.]?(stim(ulus)?|symbol|option|image))?"
_FEEDBACK = re.compile(r"feedback|fb|outcome|payoff|points|rewarded|win|won")
_PHASE = re.compile(r"(task[ _.]?)?(phase|stage|part)")
_PAID = {word: str(int(truth)) for word, truth in cells.TRUTH.items()}
_PAID |= dict.fromkeys(("correct", "win", "won", "reward"), "1")
_PAID |= dict.fromkeys(("incorrect", "wrong", "lose", "loss", "no reward"), "0")
_LETTERS = str.maketrans("123456abcdef", "ABCDEFABCDEF")


def rewards(column: pd.Series) -> pd.Series:
    """Numbers, or 1 and 0 for words such as `win` and `lose`."""
    worded = each(column, lambda text: _PAID.get(key(text), text))
    return cells.plain_numbers(worded, "Empty the cell if there was no feedback.")


def feedback_column(table: pd.DataFrame) -> str | None:
    """One that may hold rewards under another name."""
    for name in columns.matching(table, _FEEDBACK):
        values = cells.distinct(table[name])
        if len(values) > 1 and all(value in _PAID or cells.is_number(value) for value in values):
            return name
    return None


def lettered_columns(table: pd.DataFrame, few: dict[str, set[str]]) -> list[str]:
    """The column, or the two, whose values are the pairs AB, CD and EF, or more such."""
    for names in [*([name] for name in few if len(few[name]) > 2), _sides(table)]:
        lettered = (re.fullmatch("[a-f](.?[a-f])?", x) for n in names for x in few.get(n, "?"))
        if names and all(lettered) and set(_letters(shown(table, names))) >= TRAINED:
            return names
    return []


def cue_columns(table: pd.DataFrame, few: dict[str, set[str]], used: Collection[str]) -> list[str]:
    """The column, or the two, that tell a learning task's pairs apart. Empty if it has one pair."""
    mixed = [name for name in few if len(few[name]) > 1 and columns.interleaved(table[name])]
    likely = [name for name in columns.matching(table, _MAYBE_CUE) if name in mixed]
    if names := columns.filled(table, _CUE) or likely:
        codes = pd.DataFrame({name: pd.factorize(table[name])[0] for name in names})
        return [columns.the_one(codes, names, "cue")]
    if sides := _sides(table):
        return sides
    for name in mixed:
        counts = table[name].value_counts()
        even = len(counts) > 2 and counts.min() >= max(10, 0.8 * counts.max())
        if even and name not in used and not columns.has_a_role(name):
            raise Doubt(
                f"Column {name!r} holds {listed(sorted(few[name]))} in turn, as if several pairs "
                f"were learned at once. If so, give --cue {name!r}, and if not, --cue none.",
                cue=name,
            )
    return []


def _sides(table: pd.DataFrame) -> list[str]:
    both = [columns.matching(table, re.compile(_SIDE.format(x))) for x in ("left", "right")]
    return [names[0] for names in both] if all(both) else []


def shown(table: pd.DataFrame, names: list[str]) -> pd.Series:
    """Each trial's options as the file has them, the left one first."""
    parts = [each(table[name]) for name in names]
    return sum(("+" + part for part in parts[1:]), parts[0]).rename("+".join(names))


def is_selection(offers: pd.Series) -> bool:
    """Whether the pairs are those of probabilistic selection, with its test."""
    pairs = _letters(offers)
    return set(pairs) - {"?"} > TRAINED and (pairs == "?").mean() < MOST_STRAYS


def cues(offers: pd.Series) -> pd.Series:
    """A pair is the same on whichever sides its options stand."""
    refuse(offers, offers.isin(["", "+"]), "but every trial needs a --cue.")
    pairs = _letters(offers)
    if set(pairs) == TRAINED:
        return pairs
    names = each(offers, lambda text: "+".join(sorted(text.split("+"))))
    require_range("The number of cues (see --cue)", names.nunique(), 1, MAX_CUES)
    return names


def selection_columns(
    table: pd.DataFrame, offers: pd.Series, reward: pd.Series, who: pd.Series
) -> dict[str, pd.Series]:
    """`pair`, `phase`, `target` and `reward`, as in our own files of probabilistic selection."""
    pair = _letters(offers)
    remedy = "Leave it out with --where, name another --cue, or give --task bandit."
    refuse(offers, pair == "?", f"which is no pair such as AB or 12. {remedy}")
    new = ~pair.isin(TRAINED)
    phases = [name for name in columns.matching(table, _PHASE) if table[name].nunique() > 1]
    if phases:
        test = new.groupby(table[phases[0]]).transform("any")
    else:  # old pairs come in the test too: it is each stretch from new pairs to the next feedback
        fed = reward.notna() & reward[new].isna().all()
        test = new.where(new | fed).astype(float).groupby(who, dropna=False).ffill() == 1
    return {
        "pair": pair,
        "phase": test.map({True: "test", False: "training"}),
        "target": each(pair, lambda two: min(two, key=BEST_FIRST.index).lower()),
        "reward": reward.mask(test),
    }


def chosen_symbols(response: pd.Series, offers: pd.Series) -> pd.Series | None:
    """In small letters, if the responses name symbols or sides."""
    given, pair = each(response), each(offers, lambda text: _in_order(text).lower())
    if set(given) <= {"left", "right", ""}:
        return pair.str[0].where(given == "left", pair.str[1]).mask(given == "", "")
    return given if set(given) <= {*"abcdef", ""} else None


def require_pairs(table: pd.DataFrame, names: list[str]) -> None:
    if not names:
        raise InputError(
            f"{SELECTION} needs each trial's pair, as AB or 12. Name its column with --cue, or "
            f"those of the two symbols with --cue A+B. The columns are {listed(table, 40)}."
        )


def _in_order(text: str) -> str:
    found = re.fullmatch(r"([a-f1-6])[^a-z0-9]?([a-f1-6])", text)
    return (found[1] + found[2]).translate(_LETTERS) if found and found[1] != found[2] else "?"


def _letters(offers: pd.Series) -> pd.Series:
    return each(offers, lambda text: "".join(sorted(_in_order(text))))
