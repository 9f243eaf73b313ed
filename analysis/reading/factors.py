"""What was shown on each trial: its congruency or coherence, and the task."""

import re

import pandas as pd

from bgswitch.analysis.reading import cells
from bgswitch.analysis.reading.cells import each, key, listed
from bgswitch.analysis.reading.doubts import BLANK, Doubt

CONFLICT_TASKS = ("colour", "word", "flanker", "simon")
TASK_WORDS = {"flanker": "flanker", "stroop": "colour", "simon": "simon"}
MOST_CODES = 12
TASK_OF_COLUMN = {
    "ssd": "stop-signal",
    "nogo": "go-nogo",
    "coherence": "dots",
    "pair": "probabilistic-selection",
    "reward": "bandit",
}


def congruencies(column: pd.Series, given: str | None, notes: list[str]) -> pd.Series:
    coding = cells.congruency_coding(str(column.name), given)
    values = sorted(cells.distinct(column))
    if unexplained := [value for value in values if value not in coding]:
        raise _doubt_coding(str(column.name), values, unexplained, coding)
    meanings = ", ".join(f"{v} = {coding[v]}" for v in values if v != coding[v])
    notes.append(f"congruency: column {column.name!r}" + f" ({meanings})" * bool(meanings))
    return each(column, lambda text: coding[key(text)])


def _doubt_coding(
    name: str, values: list[str], unexplained: list[str], coding: dict[str, str]
) -> Doubt:
    """It proposes a coding only if every label holds one word for a congruency."""
    words = {v: {coding.get(w) for w in re.findall("[a-z]{3,}", v)} - {None} for v in values}
    known = {v: coding.get(v) or (words[v].pop() if len(words[v]) == 1 else BLANK) for v in values}
    pairs = ",".join(f"{value}={meaning}" for value, meaning in known.items())
    whole = BLANK not in known.values()
    example = (
        f"as in --coding {pairs!r} (which pools all that share a congruency)"
        if whole and len(values) <= MOST_CODES
        else "in the form --coding VALUE=congruent,VALUE=incongruent"
    )
    message = (
        f"Column {name!r} holds {listed(unexplained)}. Say which congruency each is, {example}, "
        "leave rows out with --where, name another column with --congruency, or give --task choice."
    )
    if len(values) > MOST_CODES or re.search("[,=]", "".join(values)):
        return Doubt(message)
    stand_in = pairs.replace(f"={BLANK}", "=neutral")
    return Doubt(message, None if whole else {"coding": pairs}, coding=stand_in)


def coherences(column: pd.Series, notes: list[str]) -> pd.Series:
    """From 0 to 1. A sign gives only the direction."""
    values = cells.plain_numbers(column, "Empty the cell if it has no value.").abs()
    percent = values.max() > 1
    notes.append(f"coherence: column {column.name!r}" + ", in %" * bool(percent))
    return (values / (100 if percent else 1)).round(9)
