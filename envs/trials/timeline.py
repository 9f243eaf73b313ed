"""A task's declaration as arrays, in whole milliseconds from a trial's start."""

import math
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

from bgswitch.common.errors import InputError, PluginError, unknown
from bgswitch.common.jit import Array, helper, kernel
from bgswitch.envs.trials import screen as signs
from bgswitch.envs.trials.design import named
from bgswitch.envs.trials.screen import Screen
from bgswitch.envs.trials.stimulus import (
    CORRECT,
    ERROR,
    NO_RESPONSE,
    OMISSION,
    OUTCOMES,
    PREMATURE,
)
from bgswitch.envs.trials.task import TrialTask

LONGEST_FRAME = 10  # ms
NEVER = 2**40  # ms
MOST_KINDS = 200_000
KIND = np.dtype(
    [
        ("first_seen", np.int64),  # when any part of the stimulus first appears
        ("onset", np.int64),  # when the relevant part does
        ("deadline", np.int64),
        ("instruction", np.int64),
        ("manual", np.int64),
        ("answer", np.int64),
        ("levels", np.int64),  # on a staircase, this many kinds in a row are the levels
    ]
)


def ms(seconds: float) -> int:
    return NEVER if math.isinf(seconds) else round(1000 * seconds)


class MissingFactor(PluginError, AttributeError):
    """It is an `AttributeError` too, so that `getattr` with a default still works."""


class Trial(SimpleNamespace):
    """A kind of trial, whose attributes are its factors."""

    def __getattr__(self, name: str) -> Any:
        raise MissingFactor(
            f"The task reads {name!r} of a trial, which is not among its factors, "
            f"{tuple(vars(self))}. Add it to `factors`, and make it a column in `block`."
        )


class Timeline:
    """Each kind of trial in a table: `kinds` has its facts, and `starts` and `screens` its course.

    `kind_of` is each row's kind. On a staircase that is the lowest level: add the level to it.
    """

    def __init__(self, task: TrialTask, trials: pd.DataFrame) -> None:
        self.task, stairs = task, task.staircase
        if missing := [name for name in task.factors if name not in trials]:
            raise InputError(f"The trials of {task.name} need the column {missing[0]!r}.")
        self.first_level, self.level_values = 0, np.zeros(0)
        if stairs:
            self.first_level = ms(stairs.start) // ms(stairs.step)
            lowest = ms(stairs.start) % ms(stairs.step)
            highest = max(ms(stairs.most), ms(stairs.start))
            self.level_values = np.arange(lowest, highest + 1, ms(stairs.step)) / 1000
        distinct, firsts = _distinct(trials, task.factors)
        rows = trials.iloc[firsts][list(task.factors)].to_dict("records")
        ladders = [self._ladder(factors) for factors in rows]
        self.kind_of = np.cumsum([0, *map(len, ladders)], dtype=np.int32)[distinct]
        kinds = [(trial, len(ladder)) for ladder in ladders for trial in ladder]
        self.examples = [trial for trial, _ in kinds]
        courses = [list(self._course(trial)) for trial in self.examples]
        self.starts = np.full((len(kinds), max(map(len, courses), default=0) + 1), NEVER)
        self.screens = np.zeros((*self.starts.shape, len(Screen())), np.int16)
        self.kinds = np.zeros(len(kinds), KIND)
        for kind, course in enumerate(courses):
            _, self.starts[kind, : len(course)], self.screens[kind, : len(course)] = zip(
                *course, strict=True
            )
            self.kinds[kind] = self._facts(*kinds[kind], course)

    @property
    def frame(self) -> int:
        """The longest step, up to 10 ms, at whose edges every change of the screen falls."""
        changes = self.starts[self.starts < NEVER].tolist()
        return math.gcd(LONGEST_FRAME, *map(ms, self.task.times), *changes)

    def course(self, kind: int) -> list[tuple[int, Screen]]:
        """Each screen before the deadline, and when it appears."""
        pairs = zip(self.starts[kind].tolist(), self.screens[kind].tolist(), strict=True)
        return [(at, Screen(*shown)) for at, shown in pairs if at < self.kinds[kind]["deadline"]]

    def rewards(self, trials: pd.DataFrame, kind: Array | None = None) -> Array:
        """(trials, responses + 1), so that the index `NO_RESPONSE` works too."""
        options = np.array([*range(len(self.task.responses)), NO_RESPONSE])
        right = self.kinds["answer"][self.kind_of if kind is None else kind, None] == options
        try:
            return np.asarray(self.task.rewards(trials, right), np.float64).reshape(right.shape)
        except KeyError as error:
            raise PluginError(
                f"The rewards of {self.task.name} read {error}, and its trials have only the "
                f"columns {', '.join(trials)}."
            ) from error

    def outcomes(self, kind: Array, choice: Array, rt: Array) -> Array:
        """Indices into `OUTCOMES`, for arrays of one axis."""
        outcomes = np.empty(len(kind), np.int8)
        _outcomes(self.kinds["answer"][kind], choice.astype(np.int64), np.array(rt), outcomes)
        return outcomes

    def scored(self, trials: pd.DataFrame, kind: Array, choice: Array, rt: Array) -> pd.DataFrame:
        """`trials` with what happened. `choice` is -1 and `rt` NaN where there was no response."""
        outcomes = self.outcomes(kind, choice, rt)
        columns = {
            "response": named(choice, self.task.responses),
            "correct": outcomes == CORRECT,
            "outcome": named(outcomes, OUTCOMES),
            "rt": rt,
        }
        if stairs := self.task.staircase:
            values = np.array([getattr(trial, stairs.column) for trial in self.examples], float)
            columns[stairs.column] = values[kind]
        if self.task.shows_reward:
            offered = self.rewards(trials, kind)
            earned = offered[np.arange(len(choice)), choice]
            columns["reward"] = np.where(rt <= 0, offered.min(axis=1), earned)
        return trials.assign(**columns)

    def _ladder(self, factors: dict[str, Any]) -> list[Trial]:
        stairs = self.task.staircase
        if not stairs or pd.isna(getattr(Trial(**factors), stairs.column)):
            return [Trial(**factors)]
        levels = self.level_values.tolist()
        return [Trial(**factors | {stairs.column: value}) for value in levels]

    def _course(self, trial: Any) -> Iterator[tuple[str, int, Screen]]:
        at = 0
        for period in self.task.periods(trial):
            if not period.seconds >= 0:
                raise PluginError(f"The period {period.name!r} lasts {period.seconds} s.")
            if at < NEVER and (ms(period.seconds) or period.name == "stimulus"):
                yield period.name, at, period.screen
                at += ms(period.seconds)
        if at < NEVER:
            yield "blank", at, Screen()

    def _facts(self, trial: Any, levels: int, course: list[tuple[str, int, Screen]]) -> tuple:
        task = self.task
        onset = next((at for name, at, _ in course if name == "stimulus"), None)
        if onset is None:
            raise PluginError(f"A trial of {task.name!r} needs a period named 'stimulus'.")
        shown = [at for _, at, screen in course if screen.sign in (signs.STIMULUS, signs.SIGNAL)]
        told = list(task.instructions)
        answer = task.answer(trial)
        if answer is not None and answer not in task.responses:
            raise InputError(f"The responses of {task.name} are {task.responses}, not {answer!r}.")
        instruction = getattr(trial, task.told_by) if len(told) > 1 else told[0]
        if instruction not in told:
            raise unknown(
                f"instruction of {task.name}, for its {task.told_by},", str(instruction), told
            )
        return (
            min([onset, *shown]),
            onset,
            onset + ms(task.deadline),
            told.index(instruction),
            getattr(trial, "mode", "manual") == "manual",
            NO_RESPONSE if answer is None else task.responses.index(answer),
            levels,
        )


def _distinct(trials: pd.DataFrame, factors: tuple[str, ...]) -> tuple[Array, Array]:
    """A number for each row's combination of factors, and a row that has each."""
    code, span = np.zeros(len(trials), np.int64), 1
    for name in factors:
        column = trials[name]
        if isinstance(column.dtype, pd.CategoricalDtype):
            codes, values = column.cat.codes.to_numpy(), column.cat.categories
        else:
            codes, values = pd.factorize(column)
        if span > MOST_KINDS:
            code, span = pd.factorize(code)[0], len(trials)
        code, span = code * (len(values) + 1) + codes, span * (len(values) + 1)
    code, values = pd.factorize(code)
    if len(values) > MOST_KINDS:
        raise InputError(f"A table may hold {MOST_KINDS:,} kinds of trial, not {len(values):,}.")
    rows = np.empty(len(values), np.int64)
    rows[code] = np.arange(len(code))
    return code, rows


@helper
def outcome_of(answer: int, choice: int, rt: float) -> int:
    """A response up to the relevant part's onset is never correct."""
    if rt <= 0:
        return PREMATURE
    if choice == answer:
        return CORRECT
    return OMISSION if choice == NO_RESPONSE else ERROR


@helper
def reward_for(offered: Array, choice: int, rt: float) -> float:
    """A premature response earns the least that the trial offers."""
    reward = offered[choice]
    for other in range(len(offered) if rt <= 0 else 0):
        reward = min(reward, offered[other])
    return reward


@helper
def next_level(level: int, levels: int, outcome: int) -> int:
    """Where a staircase stands after a trial. Only a trial with several levels moves it."""
    if levels == 1:
        return level
    return min(level + 1, levels - 1) if outcome == CORRECT else max(level - 1, 0)


@helper
def feedback_sign(outcome: int, reward: float, shows_reward: bool) -> int:
    if outcome in (OMISSION, PREMATURE):
        return signs.FEEDBACK + outcome
    if np.isnan(reward):
        return signs.UNTOLD
    if shows_reward:
        return signs.REWARDED if reward > 0 else signs.UNREWARDED
    return signs.FEEDBACK + outcome


@kernel
def _outcomes(answer: Array, choice: Array, rt: Array, outcomes: Array) -> None:
    for trial in range(len(answer)):
        outcomes[trial] = outcome_of(answer[trial], choice[trial], rt[trial])
