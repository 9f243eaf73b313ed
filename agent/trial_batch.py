"""Trials without a body: the robot's front ends and selectors, for many trials at once."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from bgswitch.agent import separate_trials
from bgswitch.agent.front_ends import FrontEnd
from bgswitch.agent.trial_agent import TrialAgent
from bgswitch.agent.trial_range import require_working_range
from bgswitch.common.errors import InputError, require_range
from bgswitch.common.jit import Array
from bgswitch.common.noise import MAX_SEED, Purpose, Seed, seed_or_fresh, seed_sequence
from bgswitch.envs.trials import Delays, TrialTask
from bgswitch.envs.trials.experiment import Experiment
from bgswitch.envs.trials.registry import task_of
from bgswitch.envs.trials.stimulus import CORRECT
from bgswitch.envs.trials.timeline import Timeline
from bgswitch.selection import Selector

SHORT_STRIDE, LONG_STRIDE = 120, 2000  # ms
PEOPLE_AT_ONCE = 1000


class Model(NamedTuple):
    """A simulated participant. Without `delays`, a reaction time is the decision time."""

    front_end: FrontEnd
    selector: Selector
    delays: Delays | None = None


class Answers(NamedTuple):
    """An array for each, with the table's rows. With no response `choice` is -1, and times NaN."""

    choice: Array
    correct: Array
    decision_time: Array
    rt: Array
    kind: Array
    """The kind of trial in the timeline, which on a staircase depends on the trials before."""
    seed: Seed


class Batch:
    """A table of trials, prepared once, to `run` as often as needed."""

    def __init__(self, task: TrialTask, trials: pd.DataFrame) -> None:
        self.task, self.trials, self.timeline = task, trials, Timeline(task, trials)
        names = (getattr(trial, "task", task.task_names[0]) for trial in self.timeline.examples)
        self._task_names = tuple(dict.fromkeys(names))
        self._groups: dict[tuple[bool, int | None], list[separate_trials.Group]] = {}

    def run(
        self,
        models: Model | Sequence[Model],
        seed: Seed | None = None,
        dt: float = 0.001,
        in_order: bool | None = None,
    ) -> Answers:
        """`models` and `seed` are one for all, or one for each participant as they first appear.

        `in_order` runs each participant's trials one after another, at 1 ms, just as the robot
        with that seed does. By default that is done only where a trial depends on those before.
        """
        require_range("dt", dt, 1e-5, 0.05)
        seed = seed_or_fresh(None) if seed is None else np.asarray(seed).tolist()
        shared = isinstance(models, Model)
        each: Sequence[Model] = [models] if isinstance(models, Model) else models
        for front_end in {id(model.front_end): model.front_end for model in each}.values():
            front_end.require_task(self.task, self._task_names)
        if in_order is None:
            in_order = any(map(self._carries_over, each))
        count = len(self.trials)
        kind, choice = self.timeline.kind_of.copy(), np.empty(count, np.int8)
        answers = Answers(
            choice, np.empty(count, bool), np.empty(count), np.empty(count), kind, seed
        )
        if in_order:
            self._in_order(answers, self._for_each("models", each, shared), self._seeds(seed))
        elif self.task.staircase:
            raise InputError(f"The staircase of {self.task.name} needs its trials run in order.")
        elif shared and isinstance(seed, int):
            self._separately(answers, None, each[0], dt, seed)
        else:
            people = zip(self._for_each("models", each, shared), self._seeds(seed), strict=True)
            for person, (model, own_seed) in enumerate(people):
                self._separately(answers, person, model, dt, own_seed)
        answers.correct[:] = self.timeline.outcomes(kind, choice, answers.rt) == CORRECT
        return answers

    def table(self, answers: Answers) -> pd.DataFrame:
        """The trials with what happened. `attrs["seed"]` repeats it."""
        table = self.timeline.scored(self.trials, answers.kind, answers.choice, answers.rt)
        table["decision_time"], table.attrs["seed"] = answers.decision_time, answers.seed
        return table

    @cached_property
    def _people(self) -> list[Array]:
        """Each participant's rows."""
        who = pd.factorize(self.trials.get("participant", np.zeros(len(self.trials))))[0]
        order = np.argsort(who, kind="stable")
        return np.split(order, np.flatnonzero(np.diff(who[order])) + 1) if len(who) else []

    @cached_property
    def _rewards(self) -> Array:
        return self.timeline.rewards(self.trials)

    def _carries_over(self, model: Model) -> bool:
        learns = model.selector.learning_rate > 0 or model.selector.has_own_learning
        return learns or model.front_end.carries_over or self.task.carries_over

    def _for_each(self, what: str, given: Sequence, shared: bool = False) -> Sequence:
        if not shared and len(given) != len(self._people):
            raise InputError(
                f"{len(self._people)} participants need as many {what}, not {len(given)}."
            )
        return [given[0]] * len(self._people) if shared else given

    def _seeds(self, seed: Seed) -> Sequence[int]:
        if isinstance(seed, Sequence):
            return self._for_each("seeds", seed)
        return participant_seeds(seed, len(self._people))

    def _in_order(self, answers: Answers, models: Sequence[Model], seeds: Sequence[int]) -> None:
        for first in range(0, len(models), PEOPLE_AT_ONCE):
            some = slice(first, first + PEOPLE_AT_ONCE)
            front_ends, selectors, delays = zip(*models[some], strict=True)
            rows = np.concatenate(self._people[some])
            world = Experiment(
                self.timeline,
                self.timeline.kind_of[rows],
                self._rewards[rows],
                list(map(len, self._people[some])),
                [each or Delays() for each in delays],
                seeds[some],
                stride=LONG_STRIDE if all(each.steady for each in front_ends) else SHORT_STRIDE,
            )
            agent = TrialAgent(self.task, front_ends, selectors, seeds[some], shows=False)
            while not world.finished:
                world.step(agent.act(world.observation))
                agent.learn(world.reward)
            log, delayed = world.log, np.repeat([bool(each) for each in delays], world.counts)
            answers.choice[rows], answers.kind[rows] = log["response"], log["kind"]
            answers.decision_time[rows] = log["decision_time"]
            answers.rt[rows] = np.where(delayed, log["rt"], log["decision_time"])

    def _separately(
        self, answers: Answers, person: int | None, model: Model, dt: float, seed: int
    ) -> None:
        own = slice(None) if person is None else self._people[person]
        kinds, key = self.timeline.kind_of[own], (model.front_end.noisy, person)
        if key not in self._groups:
            self._groups[key] = list(separate_trials.groups(kinds, model.front_end.noisy))
        choice, time = np.empty(len(kinds), np.int8), np.empty(len(kinds))
        for number, group in enumerate(self._groups[key]):
            choice[group.rows], time[group.rows] = separate_trials.decide(
                self.timeline, group, model.front_end, model.selector, dt, seed, number
            )
        rt = time
        if delays := model.delays:
            rt = (time + delays.seeing + delays.movements(len(time), seed) / 1000).round(9)
            late = ~(rt <= self.task.deadline)
            choice[late], time[late], rt[late] = -1, np.nan, np.nan
        answers.choice[own], answers.decision_time[own], answers.rt[own] = choice, time, rt


def participant_seeds(seed: int, count: int) -> list[int]:
    """The first is `seed` itself, so that one participant is the robot with that seed."""
    rng = np.random.default_rng(seed_sequence(seed, Purpose.PARTICIPANTS))
    return [seed, *rng.integers(MAX_SEED, size=max(count - 1, 0)).tolist()][:count]


def run_trials(
    front_end: FrontEnd,
    selector: Selector | None,
    trials: pd.DataFrame,
    task: TrialTask | None = None,
    dt: float = 0.001,
    seed: Seed | None = None,
    delays: Delays | None = None,
    in_order: bool | None = None,
) -> pd.DataFrame:
    """`trials`, from a task's `schedule`, with responses and times. See `Batch.run`.

    With no selector, the front end's own decides. With no task, the one that the table names is
    taken, with its usual timing. With no seed a fresh one is drawn, and kept in `attrs["seed"]`.
    """
    batch = Batch(task or task_of(trials), trials)
    model = Model(front_end, selector or front_end.own_selector(), delays)
    require_working_range(batch.timeline, model.front_end, model.selector)
    return batch.table(batch.run(model, seed, dt, in_order))
