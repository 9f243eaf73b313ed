"""A person takes the robot's task by keyboard. Each trial is saved as it ends."""

import re
import secrets
from collections.abc import Iterable
from concurrent.futures import Future
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from threading import Thread
from time import perf_counter

import numpy as np
import pandas as pd
import pygame

from bgswitch.common.errors import InputError
from bgswitch.common.output import new_folder, write_json, writing
from bgswitch.common.tables import write_csv
from bgswitch.envs.trials.course import Course, courses
from bgswitch.envs.trials.design import scored
from bgswitch.envs.trials.screen import FEEDBACK, Screen
from bgswitch.envs.trials.sitting import MOST_NUMBERED
from bgswitch.envs.trials.stimulus import OUTCOMES
from bgswitch.scenarios import load_scenario, run
from bgswitch.scenarios.files import to_toml
from bgswitch.scenarios.stroop import StroopScenario
from bgswitch.scenarios.trials import TrialScenario
from bgswitch.viewer import play_pages as pages
from bgswitch.viewer.play_window import PlayWindow, Quit

STROOP_PRACTICE = 12
LONGEST_NAME = 64
FEEDBACKS = [Screen(FEEDBACK + outcome) for outcome in range(len(OUTCOMES))]


def scenario_to_play(
    source: str, settings: Iterable[str], selector: str | None, seed: int | None, participant: str
) -> TrialScenario:
    """Answers are by hand, there is practice, and each person gets a new order unless seeded."""
    if not (participant.strip() and participant.isprintable() and len(participant) <= LONGEST_NAME):
        rule = f"1 to {LONGEST_NAME} printable characters"
        raise InputError(f"--participant must be {rule}, not {participant[:80]!r}.")
    scenario = load_scenario(source, settings, selector, seed)
    if not isinstance(scenario, TrialScenario):
        raise InputError(f"A person can play stroop or flanker, not {scenario.task}.")
    defaults: dict[str, object] = {"seed": secrets.randbelow(2**31)}
    if (digits := re.search(r"\d+$", participant)) and 0 < int(digits[0]) <= MOST_NUMBERED:
        defaults["participant"] = int(digits[0])
    if isinstance(scenario, StroopScenario):
        defaults["practice"] = STROOP_PRACTICE
    changes = {
        key: value for key, value in defaults.items() if key not in scenario.model_fields_set
    }
    if isinstance(scenario, StroopScenario):
        changes["modes"] = ("manual",)
    return scenario.but(**changes)


def play(scenario: TrialScenario, participant: str, out: Path | None) -> tuple[Path, pd.DataFrame]:
    """Returns the folder, and the trials that were done, without the practice."""
    with closing(PlayWindow(f"bgswitch: {scenario.task}")) as window:
        folder = new_folder(out, f"play-{scenario.task}")
        with writing(folder) as staging:
            (staging / "scenario.toml").write_text(to_toml(scenario), encoding="utf-8")
        sitting = _Sitting(scenario, participant, window, folder)
        with suppress(Quit, KeyboardInterrupt):
            sitting.take_blocks()
            sitting.compare_with_robot()
    return folder, sitting.trials()


class _Sitting:
    def __init__(
        self, scenario: TrialScenario, participant: str, window: PlayWindow, folder: Path
    ) -> None:
        self._scenario, self._window, self._folder = scenario, window, folder
        self._schedule = scenario.schedule_for(scenario.seed).assign(participant=participant)
        self._keys = {
            pygame.key.key_code(key): response
            for response, name in enumerate(scenario.responses)
            for key in pages.KEYS[name]
        }
        self._choices: list[int] = []
        self._rts: list[float] = []

    def trials(self) -> pd.DataFrame:
        return self._rows(self._scenario.practice)

    def take_blocks(self) -> None:
        scenario, last = self._scenario, self._schedule["block"].max()
        for (block, task), trials in self._schedule.groupby(["block", "task"], sort=False):
            heading = f"Block {block} of {last}" if block else "Practice, which does not count"
            heading += f": {len(trials)} trials"
            self._window.page(
                partial(
                    pages.instructions, heading=heading, task=task, responses=scenario.responses
                )
            )
            start = perf_counter()
            for course in courses(trials, scenario):
                start = self._take(course, start, "trials.csv" if block else "practice.csv")
        about = {"simulated": False, "task": scenario.task, "seed": scenario.seed}
        metrics = scenario.metrics_of(self.trials())
        write_json(self._folder / "summary.json", {**about, "metrics": metrics})

    def compare_with_robot(self) -> None:
        """The robot runs in a thread, since its kernels may have to be compiled first."""
        robot: Future[pd.DataFrame] = Future()

        def sit() -> None:
            try:
                robot.set_result(run(self._scenario).tables["trials"])
            except Exception as error:
                robot.set_exception(error)

        Thread(target=sit, daemon=True).start()
        self._window.page(pages.waiting, robot.done)
        write_csv(robot.result(), self._folder / "simulated_robot.csv")
        tables = {"person": self.trials(), "robot": robot.result()}
        self._window.page(partial(pages.results, scenario=self._scenario, **tables))

    def _take(self, course: Course, start: float, file: str) -> float:
        """One trial, due at `start` on the clock. Returns when the next is due."""
        window, screens = self._window, course.screens()
        pictures = window.prepare([Screen(), *FEEDBACKS, *(screen for _, screen in screens)])
        start = max(start, perf_counter() - self._scenario.fixation / 2)
        onset, answer = start + course.target_at / 1000, None
        for at, screen in screens:
            if answer := window.key_before(start + at / 1000, self._keys):
                break
            flipped = window.show(pictures[screen])
            onset = flipped if at == course.target_at else onset
        answer = answer or window.key_before(onset + self._scenario.deadline, self._keys)
        choice, rt = (
            (self._keys[answer[0]], round(answer[1] - onset, 4)) if answer else (-1, np.nan)
        )
        ended = perf_counter() + self._scenario.feedback
        window.show(pictures[FEEDBACKS[course.outcome(choice, rt)]])
        self._choices.append(choice)
        self._rts.append(rt)
        path = self._folder / file
        write_csv(self._rows(len(self._rts) - 1), path, append=path.exists())
        window.key_before(ended)
        window.show(pictures[Screen()])
        due = max(ended, start + course.earliest_end / 1000)
        window.key_before(due)
        return due

    def _rows(self, first: int) -> pd.DataFrame:
        choices, rts = np.array(self._choices[first:], int), np.array(self._rts[first:])
        return scored(self._schedule[first : first + len(rts)], choices, rts)
