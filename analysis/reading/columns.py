"""Which column is which. Where two could be meant, the user is asked."""

import re
from collections.abc import Iterable

import pandas as pd

from bgswitch.analysis.reading import cells
from bgswitch.analysis.reading.cells import distinct, each, folded, listed
from bgswitch.common.errors import InputError, unknown

_UNIT = r"([ _.]*[(\[]?(ms|msec|s|sec|seconds)[)\]]?)?"
RT_NAME = re.compile(
    r"(?!(avg|average|mean|median|total|prev|previous|last|log)[ _.])"
    rf"((.*[ _.])?rt|(response|reaction|resp)[ _.-]?time|latency){_UNIT}"
)
_CORRECT = re.compile(r"(.*\.)?(is[ _.]?)?(correct(ness)?|corr|acc(uracy)?|err(ors?)?|incorrect)")
_CONGRUENCY = re.compile(r".*(congr|compat).*|cong?|comp|cond(ition)?|trial[ _.]?type")
_NUMBERED = r"([ _.-]?(id|nr|no|n|num|number|code|#))?"
NAMES = {
    "participant": re.compile(rf"(participant|subject|subj|sub|ppt|pp|vp){_NUMBERED}|[ps]id"),
    "block": re.compile(rf"(block|blk){_NUMBERED}|blocks\.thisn"),
    "session": re.compile(rf"(session|run){_NUMBERED}"),
    "trial": re.compile(r"trial([ _.-]?(nr|no|n|num|number|#))?"),
    "repetition": re.compile(r"repetition([ _.]?rate)?"),
}
FEW = 30  # a column of labels has no more distinct values than this


def named(table: pd.DataFrame, name: str, option: str) -> str:
    """The column that the user named, in any letter case."""
    matches = [column for column in table if folded(column) == folded(name)]
    if name in table or len(matches) == 1:
        return name if name in table else matches[0]
    raise unknown(f"column, for {option},", name, list(table)[:200])


def matching(table: pd.DataFrame, pattern: re.Pattern[str]) -> list[str]:
    return [name for name in table if pattern.fullmatch(re.sub(r"#\d+$", "", folded(name)))]


def labels(table: pd.DataFrame) -> dict[str, set[str]]:
    """The values of each column that has only a few."""
    likely = (name for name in table if table[name].iloc[: 50 * FEW].nunique() <= FEW)
    return {name: distinct(table[name]) for name in likely if table[name].nunique() <= FEW}


def rt_column(table: pd.DataFrame) -> str:
    return _required(table, matching(table, RT_NAME), "reaction time", "--rt")


def congruency_column(answered: pd.DataFrame, few: dict[str, set[str]]) -> str:
    """By its values if they are words for congruency, and otherwise by its name."""
    meanings = {}
    for name, values in few.items():
        coding = cells.congruency_coding(name, None)
        found = {coding.get(value) for value in values}
        if found >= {"congruent", "incongruent"}:
            meanings[name] = each(answered[name]).map(coding).fillna("")
    filled = {name: meaning for name, meaning in meanings.items() if meaning.ne("").any()}
    if filled:
        return _required(pd.DataFrame(filled), filled, "congruency", "--congruency")
    return _required(answered, matching(answered, _CONGRUENCY), "congruency", "--congruency")


def correct_column(answered: pd.DataFrame, rt: str) -> str:
    candidates = matching(answered, _CORRECT)
    component = folded(rt).rpartition(".")[0]
    beside = [name for name in candidates if folded(name).rpartition(".")[0] == component]
    # This leaves out running summaries, such as OpenSesame's `acc`.
    meanings = {
        name: each(answered[name]).map(cells.correctness_coding(name)).astype(str)
        for name in beside or candidates
        if set() < distinct(answered[name]) <= cells.correctness_coding(name).keys()
    }
    table = pd.DataFrame(meanings) if meanings else answered
    return _required(table, meanings or candidates, "correctness", "--correct")


def optional_column(table: pd.DataFrame, role: str) -> str | None:
    candidates = matching(table, NAMES[role])
    if role == "participant" and not candidates:
        candidates = matching(table, re.compile("id"))
    filled = [name for name in candidates if distinct(table[name].drop_duplicates().iloc[:FEW])]
    return _required(table, filled, role, f"--{role}") if filled else None


def _required(table: pd.DataFrame, candidates: Iterable[str], what: str, option: str) -> str:
    names = list(candidates)
    if not names:
        raise InputError(
            f"No column is recognised as the {what}. Name it with {option}. "
            f"The columns are {listed(table, 40)}."
        )
    if not all(table[name].equals(table[names[0]]) for name in names[1:]):
        raise InputError(
            f"{len(names)} columns could hold the {what}: {listed(names, 20)}. "
            f"Choose one with {option}."
        )
    return names[0]
