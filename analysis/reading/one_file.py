"""One file's trials, with a note of everything that was taken for granted."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from bgswitch.analysis.reading import cells, columns, rows
from bgswitch.analysis.reading.cells import each, key, listed, refuse
from bgswitch.analysis.reading.layout import MAX_RT, SECONDS_PER, TASKS, Layout
from bgswitch.common.errors import InputError
from bgswitch.common.tables import unguarded

OWN_COLUMNS = [
    *("participant", "block", "trial", "task", "congruency", "soa", "response", "correct", "rt")
]
USUAL_MEDIANS = {"s": (0.05, 20), "ms": (100, 20_000)}


class FileReader:
    """`trials()` has a column `sitting`, which changes wherever a block, run or session does."""

    def __init__(self, path: Path, table: pd.DataFrame, layout: Layout) -> None:
        self.path, self.table, self.layout = path, table, layout
        self.own = set(OWN_COLUMNS) <= set(map(key, table))
        self.notes: list[str] = []
        self.skipped: dict[str, int] = {}

    def trials(self, wanted: pd.Series) -> pd.DataFrame:
        self.skipped["did not pass --where"] = (~wanted).sum()
        table = self.table[wanted]
        rt = self._given("rt") or columns.rt_column(table)
        congruency = self._given("congruency") or columns.congruency_column(
            table[~table[rt].isin(cells.MISSING)], columns.labels(table)
        )
        table = self._keep(table, each(table[congruency]) != "", "have no congruency")
        if self.own and not self.layout.keep_practice:
            block = table[columns.named(table, "block", "--block")]
            table = self._keep(table, each(block) != "0", "are practice (block 0)")
        rows.refuse_mixed(columns.labels(table), self.layout)

        trials = pd.DataFrame({"participant": self._participants(table)}, table.index)
        trials["congruency"] = self._congruencies(table[congruency])
        trials["rt"] = self._seconds(table[rt], trials["participant"])
        trials["correct"] = self._correct(table, rt, trials["rt"].notna())
        trials["sitting"] = self._sittings(table)
        trials["trial"] = self._numbers(table, ~wanted, congruency, rt, trials["participant"])
        return trials.assign(**self._conditions(table))

    def _given(self, role: str) -> str | None:
        name = getattr(self.layout, role)
        return None if name is None else columns.named(self.table, name, f"--{role}")

    def _column(self, table: pd.DataFrame, role: str) -> str | None:
        name = self._given(role) or columns.optional_column(table, role)
        if name is not None:
            self.notes.append(f"{role}: column {name!r}")
        return name

    def _keep(self, table: pd.DataFrame, kept: pd.Series, reason: str) -> pd.DataFrame:
        self.skipped[reason] = (~kept).sum()
        if not kept.any():
            raise InputError(f"It holds no trials: all rows {reason}.")
        return table if kept.all() else table[kept]

    def _participants(self, table: pd.DataFrame) -> pd.Series | None:
        by_file = self.layout.participant == "file" and "file" not in table
        name = None if by_file else self._column(table, "participant")
        if name is None:
            self.notes.append("participant: the file's name")
            return None
        refuse(table[name], each(table[name], str.strip) == "", "but every trial needs a name.")
        return each(table[name], lambda text: unguarded(text.strip()))

    def _congruencies(self, column: pd.Series) -> pd.Series:
        coding = cells.congruency_coding(str(column.name), self.layout.coding)
        values = sorted(cells.distinct(column))
        if unexplained := [value for value in values if value not in coding]:
            example = ",".join(map("=".join, zip(unexplained, cells.CONGRUENCIES, strict=False)))
            raise InputError(
                f"Column {column.name!r} holds {listed(unexplained)}, which could mean any "
                f"congruency. Say which, in the form --coding {example[:80]!r}, leave those rows "
                "out with --where, or name another column with --congruency."
            )
        meanings = ", ".join(f"{v} = {coding[v]}" for v in values if v != coding[v])
        self.notes.append(f"congruency: column {column.name!r}" + f" ({meanings})" * bool(meanings))
        return each(column, lambda text: coding[key(text)])

    def _seconds(self, column: pd.Series, participants: pd.Series) -> pd.Series:
        times = cells.reaction_times(column)
        times = times.where(times > 0)
        medians = times.groupby(participants, dropna=False).median().dropna()
        if medians.empty and not self.own:
            raise InputError(f"Column {column.name!r} holds no positive time. Is it the --rt?")
        fitting = [unit for unit, span in USUAL_MEDIANS.items() if medians.between(*span).all()]
        unit = self.layout.rt_unit or next(iter(fitting), "s" if self.own else None)
        if unit is None:
            raise InputError(
                f"The unit of column {column.name!r} is unclear: participants' medians run from "
                f"{medians.min():g} to {medians.max():g}. Give --rt-unit s or --rt-unit ms."
            )
        seconds = (times * SECONDS_PER[unit]).clip(1e-9, 2 * MAX_RT).round(9)
        refuse(column, seconds > MAX_RT, f"which is more than {MAX_RT:g} s.")
        self.notes.append(f"rt: column {column.name!r}, in {unit}")
        return seconds

    def _correct(self, table: pd.DataFrame, rt: str, answered: pd.Series) -> pd.Series:
        if self.layout.correct == "all" and "all" not in table:
            self.notes.append("correct: every response")
            return answered
        name = self._given("correct") or columns.correct_column(table[answered | self.own], rt)
        values = each(table[name])
        unscored = answered & (values == "")
        refuse(table[name], unscored, f"which has an RT. Leave it out with --where '{name}!='.")
        present = sorted(values[answered].unique())
        coding = cells.correctness_coding(name)
        if self.layout.correct_value is not None:
            coding = {value: value == key(self.layout.correct_value) for value in present}
        right = [value for value in present if coding.get(value)]
        if not coding.keys() >= set(present) or (self.layout.correct_value and not right):
            raise InputError(
                f"Column {name!r} holds {listed(present)}. Say which of them marks a correct "
                "response with --correct-value, or name another column with --correct."
            )
        self.notes.append(f"correct: column {name!r}" + f" ({listed(right)})" * bool(right))
        return answered & values.isin(right)

    def _sittings(self, table: pd.DataFrame) -> pd.Series | int:
        block = self._column(table, "block")
        sessions = columns.matching(table, columns.NAMES["session"])
        sessions = [name for name in sessions if table[name].nunique() > 1]
        self.notes += [f"a new {name!r} starts a new block" for name in sessions]
        if block is None:
            self.notes.append("block: no column, so a participant's trials in a file are one")
        levels = [_in_order(table[name]) for name in (*sessions, block) if name is not None]
        return table.groupby(levels).ngroup() if levels else 0

    def _numbers(
        self, table: pd.DataFrame, unwanted: pd.Series, congruency: str, rt: str, who: pd.Series
    ) -> pd.Series:
        """Trial numbers, with a gap wherever a trial was left out."""
        if (name := self._column(table, "trial")) is not None:
            numbers = pd.to_numeric(each(table[name]), errors="coerce")
            whole = (numbers % 1 == 0) & (numbers.abs() < 1e15)
            refuse(table[name], ~whole, "which is not a trial's number. Name another --trial.")
            return numbers.astype(np.int64)
        self.notes.append("trial: the order of the rows")
        others = self.table[unwanted]
        left_out = (each(others[congruency]) != "") & (each(others[rt]) != "")
        gaps = left_out.reindex(self.table.index, fill_value=False).cumsum()[table.index]
        by_participant = gaps.groupby(who, dropna=False)
        return by_participant.cumcount() + 1 + gaps - by_participant.transform("first")

    def _conditions(self, table: pd.DataFrame) -> dict[str, object]:
        found: dict[str, object] = {"task": "", "soa": "", "response": ""}
        for name in columns.matching(table, re.compile("task|soa|mode|response")):
            found[key(name)] = each(table[name])
        tasks = found["task"]
        held = set(tasks.unique()) if isinstance(tasks, pd.Series) else set()
        if len(held) <= 1:
            found["task"] = self._task("".join(held))
        # In other people's files, a column of this name often counts the stimulus's showings.
        if (self.own or self.layout.repetition) and (rates := self._column(table, "repetition")):
            found["repetition"] = each(table[rates])
        return found

    def _task(self, held: str) -> str:
        if self.layout.task or held in TASKS:
            return self.layout.task or held
        for word, task in (("flanker", "flanker"), ("stroop", "colour")):
            if word in (held if held.isalpha() else "") + self.path.name.lower():
                self.notes.append(f"task: {task}, from the word {word!r} (--task changes it)")
                return task
        return ""


def _in_order(column: pd.Series) -> np.ndarray:
    """Ranks: by value if the cells are numbers, and otherwise by first appearance."""
    codes, values = pd.factorize(each(column).to_numpy())
    numbers = pd.to_numeric(values, errors="coerce")
    return codes if np.isnan(numbers).any() else numbers[codes]
