"""The course of one trial on the screen, in whole milliseconds from its start."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from bgswitch.envs.trials.design import Timing, outcomes
from bgswitch.envs.trials.screen import ARROWS, CROSS, STROOP, Screen
from bgswitch.envs.trials.stimulus import ABSENT, NEUTRAL, RELEVANT_PART, TASKS

LONGEST_FRAME = 10  # ms


def ms(seconds: float) -> int:
    return round(1000 * seconds)


@dataclass(frozen=True, slots=True)
class Course:
    timing: Timing
    task: int
    manual: bool
    target: int
    distractor: int
    target_at: int
    distractor_at: int

    @property
    def deadline(self) -> int:
        return self.target_at + ms(self.timing.deadline)

    @property
    def earliest_end(self) -> int:
        """When the next trial may start, if the task keeps a pace."""
        return self.target_at + ms(self.timing.pace) if self.timing.pace else 0

    def screens(self) -> list[tuple[int, Screen]]:
        """Each screen before the feedback, and when it appears."""
        timing, shown = self.timing, {0: Screen(CROSS), ms(self.timing.fixation): Screen()}
        hidden_at = self.target_at + ms(timing.exposure) if timing.exposure else self.deadline
        task = TASKS[self.task]
        for at in sorted({self.target_at, self.distractor_at}):
            target = self.target if at >= self.target_at else ABSENT
            distractor = self.distractor if at >= self.distractor_at else ABSENT
            parts = (distractor, target) if RELEVANT_PART[task] else (target, distractor)
            if at < hidden_at:
                shown[at] = Screen(ARROWS if task == "flanker" else STROOP, *parts)
        shown[hidden_at] = Screen()
        return [(at, screen) for at, screen in shown.items() if at < self.deadline]

    def outcome(self, response: int, rt: float) -> int:
        """An index into `OUTCOMES`."""
        return int(outcomes(np.array([self.target]), np.array([response]), np.array([rt]))[0])


def courses(trials: pd.DataFrame, timing: Timing) -> list[Course]:
    first = ms(timing.fixation) + ms(timing.gap)
    columns = [trials[name].cat.codes for name in ("task", "mode", "target", "distractor")]
    return [
        Course(
            timing,
            task,
            bool(manual),
            target,
            NEUTRAL if distractor < 0 else distractor,
            first + max(-ms(soa), 0),
            first + max(ms(soa), 0),
        )
        for task, manual, target, distractor, soa in zip(*columns, trials["soa"], strict=True)
    ]


def frame_length(timing: Timing, soas: tuple[float, ...]) -> int:
    """The longest step, up to 10 ms, at whose edges every change of the screen falls."""
    times = (*(getattr(timing, name) for name in Timing.model_fields), *soas)
    return math.gcd(LONGEST_FRAME, *map(ms, times))
