"""One robot sits one experiment: the screen, the clock and the record of each trial."""

import math
from collections import deque
from typing import Literal

import numpy as np
import pandas as pd
from pydantic import field_validator

from bgswitch.common.jit import Array
from bgswitch.common.noise import seed_sequence
from bgswitch.common.parameters import chosen, option
from bgswitch.envs.physics import Physics
from bgswitch.envs.trials.course import courses, frame_length, ms
from bgswitch.envs.trials.design import Design
from bgswitch.envs.trials.effectors import Arms, Delayed, Response
from bgswitch.envs.trials.eye import Eye
from bgswitch.envs.trials.screen import FEEDBACK, Screen
from bgswitch.envs.trials.stimulus import COLOURS

MOST_TRIALS, MOST_NUMBERED = 100_000, 1_000_000
JITTER = 7002  # a purpose of the seed
STATE = np.dtype(
    [
        ("screen", np.int8, 3),
        ("task", np.int8),
        ("manual", np.int8),
        ("arms", np.float64, len(COLOURS)),
        ("trials_done", np.int32),
        # Of the latest finished trial:
        ("response", np.int8),
        ("outcome", np.int8),
        ("onset", np.float64),
        ("rt", np.float64),
        ("decision_time", np.float64),
    ]
)


class Embodied(Design):
    """What a design needs besides, when a robot sits it."""

    body: Literal["pybullet", "kinematic"] = option(
        "pybullet", "arms that touch their buttons, or a fixed delay"
    )
    jitter: float = chosen(1.0, 0, 3, "the camera's shift in each trial; 1 is ±2 cm and ±3°")
    participant: int | None = chosen(None, 1, MOST_NUMBERED, "counterbalances; unset: seed + 1")

    @field_validator("trials")
    @classmethod
    def _few_enough(cls, trials: int) -> int:
        if trials > MOST_TRIALS:
            raise ValueError(f"a robot sits {MOST_TRIALS:,} at most, not {trials:,}.")
        return trials

    @property
    def frame(self) -> int:
        """The environment's step, in milliseconds."""
        return frame_length(self, self.tasks_and_soas[1])

    def schedule_for(self, seed: int) -> pd.DataFrame:
        return self.schedule(seed, self.participant or seed % MOST_NUMBERED + 1)


class Sitting:
    """Keeps `state`, one record of `STATE`, up to date, and `picture` if it has a camera."""

    def __init__(self, task: Embodied, state: np.void, picture: Array | None) -> None:
        self._task, self._frame, self._state, self._picture = task, task.frame, state, picture
        self._physics = Physics() if task.body == "pybullet" else None
        self._eye = None if picture is None else Eye()

    def reset(self, seed: int) -> None:
        task, responses = self._task, len(self._task.responses)
        self.schedule = task.schedule_for(seed)
        self._courses = courses(self.schedule, task)
        self._rng = np.random.default_rng(seed_sequence(seed, JITTER))
        self._arms = Arms(responses, self._physics) if self._physics else Delayed(responses)
        self._voice, self._held = Delayed(responses), [False] * responses
        for name in STATE.names or ():
            self._state[name] = 0
        self.now, self.finished = 0, False
        self._begin_trial()

    def step(self, drive: list[float]) -> None:
        """`drive` is the share of this step, counted from its end, with each command on."""
        now, until, course = self.now, self.now + self._frame, self._course
        held = [share > 0 for share in drive]
        starts = {
            n: until - max(round(min(share, 1) * self._frame), 1)
            for n, share in enumerate(drive)
            if held[n] and not self._held[n]
        }
        if course.manual:
            responses = self._arms.advance(now, until, starts, held)
        else:
            self._arms.advance(now, until, {}, [False] * len(held))
            responses = self._voice.advance(now, until, starts, held)
        self._state["arms"][: len(held)] = self._arms.angles
        self.now, self._held = until, held
        if self._open and (responses or until >= self._start + course.deadline):
            self._end_trial(self._first(responses))
        if until >= self._next_trial:
            self._begin_trial()
        else:
            self._update_screen()

    def close(self) -> None:
        for part in self._physics, self._eye:
            if part:
                part.close()

    def _begin_trial(self) -> None:
        if self._state["trials_done"] == len(self._courses):
            self.finished = True
            return
        self._course = course = self._courses[self._state["trials_done"]]
        self._start, self._next_trial, self._open = self.now, math.inf, True
        self._state["task"], self._state["manual"] = course.task, course.manual
        self._screens = deque((self.now + at, screen) for at, screen in course.screens())
        self._voice = Delayed(len(self._held))
        if self._eye:
            self._eye.move(self._task.jitter * self._rng.uniform(-1, 1, 6))
        self._update_screen()

    def _first(self, responses: list[Response]) -> Response | None:
        """The earliest response. Between two in the same millisecond, chance decides."""
        return min(responses, key=lambda each: (each.at, self._rng.random()), default=None)

    def _end_trial(self, response: Response | None) -> None:
        state, onset = self._state, self._start + self._course.target_at
        at, choice, commanded_at = response or (math.nan, -1, math.nan)
        state["trials_done"] += 1
        state["response"], state["onset"] = choice, onset / 1000
        state["rt"], state["decision_time"] = (at - onset) / 1000, (commanded_at - onset) / 1000
        state["outcome"] = outcome = self._course.outcome(choice, at - onset)
        blank_at = self.now + ms(self._task.feedback)
        self._screens = deque([(self.now, Screen(FEEDBACK + outcome)), (blank_at, Screen())])
        self._open, self._next_trial = False, max(blank_at, self._start + self._course.earliest_end)

    def _update_screen(self) -> None:
        if self._screens and self._screens[0][0] <= self.now:
            self._state["screen"] = screen = self._screens.popleft()[1]
            if self._eye and self._picture is not None:
                self._picture[:] = self._eye.look(screen)
