"""Which column is which. Where two could be meant, the user is asked."""

import re
from collections.abc import Collection, Iterable

import numpy as np
import pandas as pd

from bgswitch.analysis.reading import cells
from bgswitch.analysis.reading.cells import distinct, each, folded, listed
from bgswitch.analysis.reading.doubts import BLANK, Doubt
from bgswitch.common.errors import unknown

_UNIT = r"([ _.]*[(\[]?(ms|msec|s|sec|seconds)[)\]]?)?"
RT_NAME = re.compile(
    r"(?!(avg|average|mean|median|total|prev|previous|last|log)[ _.])"
    rf"((.*[ _.])?rt|(response|reaction|resp)[ _.-]?time|latency){_UNIT}"
)
CORRECT = re.compile(r"(.*\.)?(is[ _.]?)?(correct(ness)?|corr|acc(uracy)?|err(ors?)?|incorrect)")
OUTCOME = re.compile(rf"{CORRECT.pattern}|outcome|result|status|feedback")
_CONGRUENCY = re.compile(r".*(congr|compat).*|cong?|comp|cond(ition)?|trial[ _.]?type")
_NUMBERED = r"([ _.-]?(id|idx|index|nr|no|n|num|number|code|name|#))?"
_PERSON = "participant|subject|subj|sub|ppt|pp|vp|person|patient|worker|user|observer|monkey"
_ANSWER = "response|resp|answer|ans|keys?|button"
NAMES = {
    "participant": re.compile(
        rf"({_PERSON})([ _.](private|public))?{_NUMBERED}|(prolific[ _.]?)?[ps]id|prolific[ _.]?id"
    ),
    "block": re.compile(rf"(block|blk){_NUMBERED}|blocks\.thisn"),
    "session": re.compile(rf"(session|run){_NUMBERED}"),
    "trial": re.compile(r"trial([ _.-]?(nr|no|n|num|number|#))?"),
    "repetition": re.compile(r"repetition([ _.]?rate)?"),
    "attempt": re.compile(rf"attempt{_NUMBERED}"),
    "response": re.compile(
        rf"(.*\.|(participant|subject|user|given)[ _]?)?({_ANSWER}|choice|key[ _]?press(ed)?)"
        r"([ _]key)?"
    ),
    "answer": re.compile(rf"(.*\.)?((correct|corr|expected)[ _.]?({_ANSWER})|cresp)"),
    "target": re.compile(r"target|ink([ _.]?colou?r)?|colou?r"),
    "ssd": re.compile(rf"(ssd|stop[ _.]?(signal[ _.]?)?delay){_UNIT}"),
    "coherence": re.compile(r"coh(erence)?"),
    "reward": re.compile(r"reward"),
}
_OTHER_ROLES = re.compile("task|soa|mode|instruction")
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


def several(table: pd.DataFrame, given: str, option: str) -> list[str]:
    """The column that the user named, or those that they joined as `A+B`."""
    whole = any(folded(column) == folded(given) for column in table)
    return [named(table, name, option) for name in ([given] if whole else given.split("+"))]


def filled(table: pd.DataFrame, pattern: re.Pattern[str]) -> list[str]:
    return [x for x in matching(table, pattern) if distinct(table[x].drop_duplicates().iloc[:FEW])]


def positive(column: pd.Series) -> pd.Series:
    """The positive numbers, with NaN for any other cell."""
    numbers = pd.to_numeric(each(column), errors="coerce")
    return numbers.where(numbers > 0)


def interleaved(column: pd.Series) -> bool:
    """Whether the value changes from trial to trial, and not from block to block."""
    return (np.diff(pd.factorize(column)[0]) != 0).sum() > len(column) / 10


def is_a_score(name: str) -> bool:
    """Whether the column tells what the person did, and not what they were shown."""
    return any(x.fullmatch(folded(name)) for x in (RT_NAME, OUTCOME, NAMES["response"]))


def has_a_role(name: str) -> bool:
    patterns = RT_NAME, OUTCOME, _OTHER_ROLES, *NAMES.values()
    return any(pattern.fullmatch(folded(name)) for pattern in patterns)


def beside(names: list[str], rt: str) -> list[str]:
    """Those that belong to the RT's component, as `Slide.ACC` does to `Slide.RT`."""
    component = folded(rt).rpartition(".")[0]
    return [name for name in names if folded(name).rpartition(".")[0] == component]


def part_of(table: pd.DataFrame, role: str, rt: str) -> str | None:
    """The one column in `role` that goes with the RT, if there is just one."""
    names = matching(table, NAMES[role])
    names = beside(names, rt) or [name for name in names if "." not in name]
    return names[0] if len(names) == 1 else None


def congruency_by_values(answered: pd.DataFrame, few: dict[str, set[str]]) -> str | None:
    """The column that holds words for two congruencies, and above all for these two."""
    for shortest, pair in (0, {"congruent", "incongruent"}), (3, set()):
        meanings = {}
        for name, values in few.items():
            coding = cells.congruency_coding(name, None)
            found = {coding.get(value) for value in values if len(value) >= shortest} - {None}
            if len(found) > 1 and found >= pair:
                meanings[name] = each(answered[name]).map(coding).fillna("")
        if found_in := {
            name: meaning for name, meaning in meanings.items() if meaning.ne("").any()
        }:
            return the_one(pd.DataFrame(found_in), found_in, "congruency")
    return None


def may_hold_congruency(table: pd.DataFrame, used: Collection[str] = ()) -> list[str]:
    return [name for name in matching(table, _CONGRUENCY) if name not in used]


def correct_column(answered: pd.DataFrame, rt: str) -> str | None:
    candidates = matching(answered, CORRECT)
    # This leaves out running summaries, such as OpenSesame's `acc`.
    meanings = {
        name: each(answered[name]).map(cells.correctness_coding(name)).astype(str)
        for name in beside(candidates, rt) or candidates
        if set() < distinct(answered[name]) <= cells.correctness_coding(name).keys()
    }
    table = pd.DataFrame(meanings) if meanings else answered
    return the_one(table, meanings or candidates, "correct", "correctness") if candidates else None


def optional_column(table: pd.DataFrame, role: str) -> str | None:
    names = filled(table, NAMES[role])
    return the_one(table, names, role) if names else None


def the_one(
    table: pd.DataFrame, candidates: Iterable[str], role: str, what: str = "", likeliest: str = ""
) -> str:
    """The first of some columns, which must all say the same."""
    names = list(candidates)
    if not all(table[name].equals(table[names[0]]) for name in names[1:]):
        raise Doubt(
            f"{len(names)} columns could hold the {what or role}: {listed(names, 20)}. "
            f"Choose one with --{role}.",
            None if likeliest else {role: BLANK},
            **{role: likeliest or names[0]},
        )
    return names[0]


def unrecognised(table: pd.DataFrame, what: str, remedy: str) -> str:
    return (
        f"No column is recognised as the {what}. Name it with {remedy}. "
        f"The columns are {listed(table, 40)}."
    )
