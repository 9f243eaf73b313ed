"""Which task a file holds, which of its rows are trials, and what each of those showed."""

import re
from typing import Any

import pandas as pd

from bgswitch.analysis.reading import (
    cells,
    columns,
    factors,
    learning,
    responses,
    rows,
    withholding,
)
from bgswitch.analysis.reading.cells import each, key, refuse
from bgswitch.analysis.reading.doubts import BLANK, Doubt
from bgswitch.analysis.reading.learning import SELECTION
from bgswitch.analysis.reading.sheet import OF_ANY_TASK, OWN_COLUMNS, Sheet
from bgswitch.common.errors import InputError

GO_NOGO = "go-nogo"


class Design:
    """Making one leaves only the trials in the sheet."""

    def __init__(self, sheet: Sheet, rt: str) -> None:
        self.sheet, self.rt, layout = sheet, rt, sheet.layout
        few = columns.labels(sheet.table)
        self.marks = withholding.marks(sheet.table, {} if sheet.own else few, layout.withhold)
        if not (self.marks or sheet.own) and sheet.column("ssd"):
            self.marks = withholding.only_go(sheet.table, few)
        self.cues = [] if sheet.own else learning.lettered_columns(sheet.table, few)
        if layout.cue is not None:
            none = layout.cue == "none" and "none" not in sheet.table
            self.cues = [] if none else columns.several(sheet.table, layout.cue, "--cue")
        self.learns = bool(self.cues) or layout.task in ("bandit", SELECTION)
        self.congruency = self._congruency_column(few)
        if self.congruency and (layout.cue or layout.reward):
            raise InputError(
                f"--cue and --reward are for learning tasks, and column {self.congruency!r} holds "
                "congruencies. Compare a conflict task's conditions with --by."
            )
        if layout.ssd and layout.task == GO_NOGO:
            raise InputError("--task go-nogo has no delays. Leave out either that or --ssd.")
        self.offers: pd.Series | None = None
        """Each trial's two symbols, in probabilistic selection."""
        self._keep_trials()

    def _congruency_column(self, few: dict[str, set[str]]) -> str | None:
        """None in a task without conflict."""
        sheet, table, layout = self.sheet, self.sheet.table, self.sheet.layout
        if given := sheet.given("congruency"):
            return given
        if sheet.own:
            return next(iter(columns.filled(table, re.compile("congruency"))), None)
        if name := columns.congruency_by_values(table[~table[self.rt].isin(cells.MISSING)], few):
            return name
        if layout.task not in factors.CONFLICT_TASKS:
            compared = layout.by and not columns.may_hold_congruency(table, sheet.used)
            other = layout.task or compared or self.marks or self.learns
            if other or any(map(sheet.column, ("ssd", "coherence", "reward"))):
                return None
            self._doubt_feedback()
        if names := columns.may_hold_congruency(table):
            return columns.the_one(table, names, "congruency")
        remedy = "--congruency, or name a task that has none, as in --task choice"
        expected = layout.task or layout.no_header or self._task_in(sheet.name.lower())
        raise Doubt(
            columns.unrecognised(table, "congruency", remedy),
            {"congruency": BLANK} if expected else None,
            task="choice",
        )

    def _doubt_feedback(self) -> None:
        sheet, table = self.sheet, self.sheet.table
        name = learning.feedback_column(table)
        if not name or name in (sheet.given("correct"), *sheet.used) or sheet.layout.coding:
            return
        scores = columns.matching(table, columns.CORRECT)
        if not any(each(table[score]).equals(each(table[name])) for score in scores):
            raise Doubt(
                f"No column is recognised as the congruency, and {name!r} may hold rewards. For a "
                f"learning task give --reward {name!r}, and otherwise --congruency or --task.",
                reward=name,
            )

    def _keep_trials(self) -> None:
        sheet, rt = self.sheet, self.rt
        if self.congruency:
            sheet.keep(each(sheet.table[self.congruency]) != "", "has no congruency")
        if self.marks:
            sheet.used.add(self.marks.column)
            sheet.keep(self.marks.kinds != "", f"has no kind of trial in {self.marks.column!r}")
        elif not (self.congruency or sheet.own):
            scores = [rt, *columns.matching(sheet.table, columns.CORRECT), *self.cues]
            scores += columns.matching(sheet.table, columns.NAMES["ssd"])
            sheet.keep(sheet.table[scores].ne("").any(axis=1), "holds no trial")
        if rt in sheet.whole:
            others = responses.other_routines(sheet.table, rt)
            sheet.keep(~others, f"belongs to another routine than {rt!r}")
        for name in columns.matching(sheet.table, columns.NAMES["attempt"]):
            if name not in sheet.used:
                again = columns.positive(sheet.table[name]) > 1
                sheet.keep(~again, f"tries a trial again (column {name!r})")
        if sheet.own and not sheet.layout.keep_practice:
            block = sheet.table[columns.named(sheet.table, "block", "--block")]
            sheet.keep(each(block) != "0", "is practice (block 0)")
        if self.marks:
            withholding.require_known(sheet.table, self.marks)
        if not OF_ANY_TASK.issubset(sheet.table):
            trains = bool(self.cues) or sheet.layout.task == SELECTION or "pair" in sheet.table
            rows.refuse_mixed(sheet.table, columns.labels(sheet.table), sheet.layout, trains)

    def conditions(self, who: pd.Series) -> dict[str, Any]:
        """The trials' columns, but for what the person did."""
        sheet, table, layout = self.sheet, self.sheet.table, self.sheet.layout
        found: dict[str, Any] = {"congruency": "", "task": "", "soa": ""}
        if self.congruency:
            column = table[self.congruency]
            found["congruency"] = factors.congruencies(column, layout.coding, sheet.notes)
        for name in table if sheet.own else ():
            if key(name) not in (*OWN_COLUMNS, "outcome", "decision_time", "previous"):
                found[name] = cells.numbers_or_text(table[name])
        taken = [*self.cues, sheet.given("ssd"), self.marks and self.marks.column]
        for name in columns.matching(table, re.compile("task|soa|mode|instruction")):
            if name not in taken:
                found[key(name)] = each(table[name])
        # In other people's files, a column of this name often counts the stimulus's showings.
        if (sheet.own or layout.repetition) and (name := sheet.column("repetition")):
            sheet.notes.append(f"repetition: column {name!r}")
            found["repetition"] = each(table[name])
        target = sheet.given("target") or columns.part_of(table, "answer", self.rt)
        if target := target or columns.part_of(table, "target", self.rt):
            found["target"] = each(table[target])
        found |= self._withheld()
        if name := sheet.column("coherence"):
            found["coherence"] = factors.coherences(table[name], sheet.notes)
        if not self.congruency:
            found |= self._learned(who, {"ssd", "nogo", "coherence"}.isdisjoint(found))
        held = set(found["task"].unique()) if isinstance(found["task"], pd.Series) else set()
        if len(held) <= 1:
            found["task"] = self._task("".join(held), found)
        for name in layout.by:
            if name not in (*OWN_COLUMNS, "coherence", "ssd") and not self._is_derived(name, found):
                column = table[columns.named(table, name, "--by")]
                found[name] = each(column, cells.level)
                refuse(column, found[name] == "", "but --by needs a level for every trial.")
        return found

    def _is_derived(self, name: str, found: dict[str, Any]) -> bool:
        """Whether a measure reads the column of this name, in our own coding."""
        return name in found and (name == "nogo" or (name in ("pair", "phase") and "pair" in found))

    def _withheld(self) -> dict[str, pd.Series]:
        sheet, table, marks, task = self.sheet, self.sheet.table, self.marks, self.sheet.layout.task
        if marks:
            sheet.notes.append(f"trials on which to withhold: column {marks.column!r}")
        if task != GO_NOGO and (name := sheet.column("ssd")):
            return {"ssd": withholding.stop_delays(table, name, marks, sheet.notes)}
        if marks:
            kinds = marks.kinds[table.index]
            if task == "stop-signal" or (task != GO_NOGO and (kinds == withholding.STOP).any()):
                raise withholding.doubt_missing_delays(table, marks)
            return {"nogo": (kinds != withholding.GO).astype(int)}
        return {}

    def require_marks(self, trials: pd.DataFrame) -> None:
        """For a task that was asked for by name. --where may have kept only its go trials."""
        sheet, task = self.sheet, self.sheet.layout.task
        if {"ssd", "nogo"} & set(trials) or sheet.own or sheet.layout.where:
            return
        if task == GO_NOGO:
            message = columns.unrecognised(sheet.table, "kind of trial", "--withhold COL=VALUE")
            raise Doubt(message, {"withhold": f"{BLANK}={BLANK}"})
        if task == "stop-signal":
            raise Doubt(
                columns.unrecognised(sheet.table, "signal's delay", "--ssd"), {"ssd": BLANK}
            )

    def _learned(self, who: pd.Series, nothing_else: bool) -> dict[str, pd.Series]:
        sheet, table, layout = self.sheet, self.sheet.table, self.sheet.layout
        found = {}
        if name := sheet.column("reward") or (self.learns and learning.feedback_column(table)):
            sheet.notes.append(f"reward: column {name!r}")
            sheet.used.add(name)
            found["reward"] = learning.rewards(table[name])
        if layout.cue is None:
            if sheet.own or not (self.learns or (found and nothing_else)):
                return found
            self.cues = self.cues or learning.cue_columns(table, columns.labels(table), sheet.used)
        if layout.task == SELECTION:
            learning.require_pairs(table, self.cues)
        if not self.cues:
            return found
        sheet.used |= set(self.cues)
        offers = learning.shown(table, self.cues)
        sheet.notes.append(f"cue: column {offers.name!r}")
        found.setdefault("reward", pd.Series(float("nan"), table.index))
        if layout.task == SELECTION or (layout.task is None and learning.is_selection(offers)):
            self.offers = offers
            return learning.selection_columns(table, offers, found["reward"], who)
        cues = learning.cues(offers)
        return found | ({"cue": cues} if cues.nunique() > 1 or layout.cue else {})

    def _task(self, held: str, found: dict[str, Any]) -> str:
        sheet = self.sheet
        if sheet.layout.task or held in factors.CONFLICT_TASKS or (sheet.own and held):
            return sheet.layout.task or held
        if not self.congruency:
            return next((task for x, task in factors.TASK_OF_COLUMN.items() if x in found), "")
        if word := self._task_in((held if held.isalpha() else "") + sheet.name.lower()):
            task = factors.TASK_WORDS[word]
            sheet.notes.append(f"task: {task}, from the word {word!r} (--task changes it)")
            return task
        return ""

    @staticmethod
    def _task_in(text: str) -> str | None:
        return next((word for word in factors.TASK_WORDS if word in text), None)
