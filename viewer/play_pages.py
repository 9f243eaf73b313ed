"""What a person reads: the instructions, and their results beside the robot's."""

from typing import Any

import numpy as np
import pandas as pd
from pygame import Rect

from bgswitch.analysis.stroop import mean_rt
from bgswitch.envs.trials.screen import ARROWS, ASPECT, STROOP, Screen, draw_screen
from bgswitch.viewer.canvas import DIM, INK, Canvas
from bgswitch.viewer.trial_times import conditions, draw_times

KEYS = {
    "red": ("r",),
    "green": ("g",),
    "blue": ("b",),
    "yellow": ("y",),
    "left": ("x", "left"),
    "right": (".", "right"),
}
"""Each response's keys, by pygame's names."""
_KEY_WORDS = {"left": "the left arrow", "right": "the right arrow", ".": "the full stop"}
TASKS = {  # what to do, an example, and its answer
    "colour": ("Name the colour of the ink, and ignore the word.", Screen(STROOP, 0, 1), "red"),
    "word": ("Read the word, and ignore the colour of the ink.", Screen(STROOP, 0, 1), "green"),
    "flanker": ("Which way does the middle arrow point?", Screen(ARROWS, 0, 1), "left"),
}


def instructions(canvas: Canvas, heading: str, task: str, responses: tuple[str, ...]) -> None:
    what, example, answer = TASKS[task]
    picture = np.asarray(draw_screen(example, max(round(320 * canvas.scale), 16)))
    canvas.picture(picture, (480, 160, 320, 320 / ASPECT))
    _line(canvas, heading, 70, 22, DIM)
    _line(canvas, what, 130, 30)
    _line(canvas, f"Here the answer is {answer}.", 335, 20, DIM)
    for row, response in enumerate(responses):
        keys = " or ".join(_KEY_WORDS.get(key, key.upper()) for key in KEYS[response])
        _line(canvas, f"For {response}, press {keys}", 410 + 36 * row, 22)
    _line(
        canvas, "Look at the cross, then answer as quickly and as accurately as you can.", 590, 20
    )
    _line(
        canvas,
        "Press the space bar to begin. Esc stops, and keeps what you have done.",
        650,
        20,
        DIM,
    )


def waiting(canvas: Canvas) -> None:
    _line(canvas, "Thank you. The robot is now taking the same trials…", 360, 26)


def results(canvas: Canvas, scenario: Any, person: pd.DataFrame, robot: pd.DataFrame) -> None:
    _line(canvas, "Your reaction times, beside the robot's", 44, 28)
    titles = "You", f"The simulated robot: {scenario.agent.front_end} with {scenario.selector.name}"
    longest = np.nanmax([0, *person["rt"], *robot["rt"]])
    for x, title, trials in zip((30, 650), titles, (person, robot), strict=True):
        canvas.panel(Rect(x, 84, 600, 500), title)
        draw_times(canvas, Rect(x + 16, 124, 568, 360), conditions(scenario), trials, longest, 16)
        for row, line in enumerate(findings(trials)):
            canvas.text(line, (x + 16, 508 + 26 * row), 16, room=568)
    _line(canvas, "Each dot is a trial, and each white line a mean.", 616, 18, DIM)
    _line(
        canvas,
        "The robot has no delay for seeing: compare the pattern, not the speed.",
        644,
        18,
        DIM,
    )
    _line(canvas, "Press the space bar to close.", 686, 18)


def findings(trials: pd.DataFrame) -> list[str]:
    """Accuracy, and the congruency effect in each task."""
    lines = [f"{trials['correct'].sum()} of {len(trials)} correct"]
    means = mean_rt(trials, "task", "congruency").to_dict()
    doing = {"colour": "Naming the ink", "word": "Reading the word", "flanker": "Answering"}
    for task in trials["task"].unique():
        effect = means.get((task, "incongruent"), np.nan) - means.get((task, "congruent"), np.nan)
        if np.isfinite(effect):
            way = "slower" if effect >= 0 else "faster"
            lines.append(f"{doing[task]}: {1000 * abs(effect):.0f} ms {way} when incongruent")
    return lines


def _line(canvas: Canvas, text: str, y: float, size: float, colour: str = INK) -> None:
    canvas.text(text, (640, y), size, colour, "center")
