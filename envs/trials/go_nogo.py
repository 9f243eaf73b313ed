"""Go/no-go: press for the frequent stimulus, and hold back for the rare one."""

from typing import Any

import numpy as np
import pandas as pd

from bgswitch.common.parameters import chosen
from bgswitch.envs.trials.screen import INKS, SIGNAL, STIMULUS, Pen, Screen
from bgswitch.envs.trials.stimulus import COLOURS
from bgswitch.envs.trials.task import MAX_TRIALS, Instruction, Period, TrialTask

PRESS = 0


class GoNoGo(TrialTask):
    """Press for a green disc, and hold back for a red one."""

    name = "go-nogo"
    responses = ("press",)
    factors = ("nogo",)
    instructions = {  # noqa: RUF012
        name: Instruction(
            "Press as fast as you can when the disc is green. If it is red, do nothing.",
            brief="Press for green only",
        )
    }
    has_stop_signal = True
    block_length = 60

    fixation: float = chosen(0.5, 0.02, 10, "how long the cross is shown", "s")
    deadline: float = chosen(1.0, 0.05, 60, "time to respond", "s")
    trials: int = chosen(240, 1, MAX_TRIALS, "number of trials, without practice")
    nogo_share: float = chosen(0.25, 0, 1, "share of trials in which to hold back")

    def block(self, size: int, rng: np.random.Generator) -> dict[str, Any]:
        count = int(size * self.nogo_share + rng.random())
        return {"nogo": (rng.permutation(size) < count).astype(int)}

    def periods(self, trial: Any) -> list[Period]:
        """Any disc calls for a press, and red is a stop signal that comes with no delay."""
        disc = Screen(SIGNAL if trial.nogo else STIMULUS, PRESS)
        return [*self.foreperiods(), self.showing(disc)]

    def answer(self, trial: Any) -> str | None:
        return None if trial.nogo else self.responses[PRESS]

    def labels(self, trials: pd.DataFrame) -> pd.Series:
        return trials["nogo"].map({0: "go", 1: "no-go"})

    def draw(self, pen: Pen, screen: Screen) -> None:
        pen.disc((0, 0), 12, INKS[COLOURS.index("red" if screen.sign == SIGNAL else "green")])
