"""One file's trials, with a note of everything that was taken for granted."""

from typing import NamedTuple

import pandas as pd

from bgswitch.analysis.reading import columns, file_names, order, people, scoring
from bgswitch.analysis.reading.cells import each, refuse
from bgswitch.analysis.reading.design import Design
from bgswitch.analysis.reading.doubts import Doubt
from bgswitch.analysis.reading.sheet import Sheet
from bgswitch.common.errors import InputError
from bgswitch.common.tables import unguarded


class Reading(NamedTuple):
    trials: pd.DataFrame
    """With a column `stretch`, which changes wherever a block, run or session does."""
    own: bool
    has_sessions: bool
    causes: dict[str, Doubt]
    names: list[str]
    """Everyone in the file, whether or not a trial of theirs is kept."""
    sole_names: dict[str, str]
    """If it is one person's: their name in each column that has one."""


def read_sheet(sheet: Sheet) -> Reading:
    rt = scoring.rt_column(sheet)
    design = Design(sheet, rt)
    table, names = sheet.table, _name_columns(sheet)
    given = sheet.layout.participant
    joined = names if given else names[:1]
    sheet.notes.append(
        "participant: " + (" and ".join(f"column {x!r}" for x in joined) or "the file's name")
    )
    for name in joined:
        refuse(table[name], each(table[name], str.strip) == "", "but every trial needs a name.")
    trials = pd.DataFrame({"participant": _names(table, joined) if joined else None}, table.index)
    trials = trials.assign(**design.conditions(trials["participant"]))
    scoring.score(sheet, rt, trials, design.offers)
    design.require_marks(trials)
    _order(
        sheet, trials, [name for name in (design.congruency, rt) if name and name in sheet.whole]
    )
    if not (given or names or file_names.BIDS.match(sheet.name)):
        people.refuse_hidden_people(table, trials["rt"], {*sheet.used, design.congruency or rt})
    everyone = _names(sheet.whole[joined].drop_duplicates(), joined) if joined else []
    sole = {name: table[name].iloc[0] for name in names if not given and table[name].nunique() == 1}
    has_sessions = bool(columns.matching(table, columns.NAMES["session"]))
    return Reading(trials, sheet.own, has_sessions, sheet.causes, [x for x in everyone if x], sole)


def _name_columns(sheet: Sheet) -> list[str]:
    table, given = sheet.table, sheet.layout.participant
    if given is None:
        names = people.name_columns(table)
        for name in names[:1]:
            people.refuse_reused_names(table, name, sheet.used - sheet.by)
        return names
    if given not in table and file_names.is_asked_for(given):
        return []
    return columns.several(table, given, "--participant")


def _names(table: pd.DataFrame, names: list[str]) -> pd.Series:
    parts = [each(table[name], lambda text: unguarded(text.strip())) for name in names]
    return sum(("+" + part for part in parts[1:]), parts[0])


def _order(sheet: Sheet, trials: pd.DataFrame, filled: list[str]) -> None:
    """Set `stretch` and `trial`. The numbers have a gap wherever a trial was left out."""
    table, layout, notes = sheet.table, sheet.layout, sheet.notes
    by_rows = layout.trial == "rows" and "rows" not in table
    block, trial = sheet.column("block"), None if by_rows else sheet.column("trial")
    sessions = columns.matching(table, columns.NAMES["session"])
    sessions = [name for name in sessions if table[name].nunique() > 1]
    for name in sessions:
        notes.append(f"a new {name!r} starts a new block (--by {name} compares them)")
    who = trials["participant"].fillna("")
    within = [who, *map(table.get, sessions)]
    if block and not sheet.own and order.counts_trials(table[block], within):
        if layout.block:
            raise InputError(f"Column {block!r} makes blocks of one trial. Is it the --trial?")
        notes.append(f"column {block!r} counts trials, not blocks")
        block, trial = None, trial if layout.trial else block
    none = "no column, so a participant's trials in a file are one"
    notes.append(f"block: {f'column {block!r}' if block else none}")
    notes.append(f"trial: {f'column {trial!r}' if trial else 'the order of the rows'}")
    levels = [order.ranks(table[name]) for name in (*sessions, block) if name is not None]
    trials["stretch"] = table.groupby(levels).ngroup() if levels else 0
    if trial is not None:
        trials["trial"] = order.trial_numbers(table[trial], [who, trials["stretch"]])
        return
    left_out = sheet.whole.loc[sheet.unwanted, filled].apply(each).ne("").all(axis=1)
    gaps = left_out.reindex(sheet.whole.index, fill_value=False).cumsum()[table.index]
    by_participant = gaps.groupby(who)
    trials["trial"] = by_participant.cumcount() + 1 + gaps - by_participant.transform("first")
