"""Who is who. Many people must never silently become one, nor one person many."""

import re
from collections.abc import Collection

import pandas as pd
from scipy.special import chdtrc

from bgswitch.analysis.reading import columns
from bgswitch.analysis.reading.cells import each, folded, listed
from bgswitch.analysis.reading.doubts import Doubt
from bgswitch.analysis.reading.file_names import BIDS

_GROUP = re.compile(r"(group|site|cohort|lab|study|exp|experiment)([ _.]?(id|nr|no|name))?")
_NO_NAME = re.compile(
    r".*(block|loop|phase|round|repetition|\.this|\.ran|time|date|frame|feedback|instruct).*"
)
FEWEST_EACH = 4  # trials, for a value to be taken for a person
MOST_VISITS = 4  # files of one name, with no session to tell them apart
LEAST_EXPLAINED = 0.1  # share of the variance of the RTs' ranks


def name_columns(table: pd.DataFrame) -> list[str]:
    """The columns that name the people, all alike. One that never varies is no rival."""
    filled = columns.filled(table, columns.NAMES["participant"]) or columns.filled(
        table, re.compile("id")
    )
    codes = pd.DataFrame({name: pd.factorize(table[name])[0] for name in filled})
    names = sorted(filled, key=lambda name: -codes[name].max())
    names = [name for name in names if codes[name].any()] or names
    if names:
        columns.the_one(codes, names, "participant", likeliest=names[0])
    return names


def refuse_hidden_people(table: pd.DataFrame, rt: pd.Series, used: Collection[str]) -> None:
    """Stop if a column that has no other use behaves as people's names do.

    Its values then either come in one run each, or go with very different RTs.
    """
    ranks, likeness = rt.rank(), {}
    for name in table:
        if name in used or columns.has_a_role(name) or _NO_NAME.fullmatch(name.casefold()):
            continue
        codes, values = pd.factorize(table[name].to_numpy())
        if not 2 <= len(values) <= len(table) / FEWEST_EACH or "" in values:
            continue
        in_runs = (codes[1:] != codes[:-1]).sum() == len(values) - 1
        share = ranks.groupby(codes).transform("mean").var() / (ranks.var() or 1)
        if in_runs or (share > LEAST_EXPLAINED and chdtrc(len(values) - 1, share * len(rt)) < 1e-6):
            likeness[name] = in_runs, len(values)
    if likeness:
        name = max(likeness, key=lambda name: likeness[name])
        raise Doubt(
            f"No column is recognised as the participant, and {name!r} may name people: it "
            f"holds {listed(table[name].unique(), 4)}. Give --participant {name!r}, or "
            "--participant file if the file is one person's.",
            participant=name,
        )


def refuse_reused_names(table: pd.DataFrame, name: str, used: Collection[str]) -> None:
    """Stop if people are numbered afresh in each group."""
    for group in columns.matching(table, _GROUP):
        if group not in used and each(table[group]).groupby(table[name]).nunique().max() > 1:
            raise Doubt(
                f"The same {name!r} stands under more than one {group!r}. If those are different "
                f"people, give --participant '{group}+{name}', and if not, --participant {name!r}.",
                participant=f"{group}+{name}",
            )


def refuse_one_name_for_all(trials: pd.DataFrame, has_sessions: bool) -> None:
    """Stop if every file has the same participant, as when a program's default was left in."""
    names, files = trials["participant"].unique(), trials["file"].nunique()
    most = 1 if names[0] == "0" else files if has_sessions else MOST_VISITS
    if len(names) == 1 and files > most and not BIDS.match(names[0]):
        raise Doubt(
            f"All {files} files name the participant {names[0]!r}. If each is another person's, "
            "give --participant file, and if not, name the column with --participant.",
            participant="file",
        )


def spelling(name: str) -> str:
    """The same for `anna` and `ANNA`, and for `07` and `7`, as in --where."""
    return re.sub(r"^0+(?=\d+$)", "", folded(name))


def spelled_alike(names: pd.Series, notes: list[str]) -> pd.Series:
    """Each person under the first of their spellings."""
    ways: dict[str, list[str]] = {}
    for name in names.unique():
        ways.setdefault(spelling(name), []).append(name)
    notes += [f"one participant: {listed(own)}" for own in ways.values() if len(own) > 1]
    return names.map({name: own[0] for own in ways.values() for name in own})
