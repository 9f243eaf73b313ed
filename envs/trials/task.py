"""What a reaction-time task declares. The robot, the batch and `play` all read it from here."""

import math
from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pandas as pd

from bgswitch.common.errors import unknown
from bgswitch.common.jit import Array
from bgswitch.common.noise import Purpose, seed_or_fresh, seed_sequence
from bgswitch.common.parameters import Parameters, chosen
from bgswitch.envs.trials.design import count_within, even_blocks, named
from bgswitch.envs.trials.screen import CROSS, Pen, Screen
from bgswitch.envs.trials.stimulus import NEUTRAL

MAX_TRIALS = 20_000_000
SIDE_KEYS = {"left": ("x", "left"), "right": (".", "right")}


class Period(NamedTuple):
    """A stretch of a trial with one screen. Times run from the period named "stimulus"."""

    name: str
    seconds: float = math.inf
    screen: Screen = Screen()


class Instruction(NamedTuple):
    """What a person reads before a block. The robot is told `part` and `hurry`."""

    text: str
    part: int = 0
    """Which part of the stimulus to answer to."""
    hurry: bool = False
    brief: str = ""
    """A few words for the dashboard."""


class Staircase(NamedTuple):
    """Sets `column` in the trials that have a value there: a step up after each correct one, and
    a step down after any other, from 0 to `most`.
    """

    column: str
    start: float
    step: float
    most: float


class TrialTask(Parameters):
    """Subclass this. Give `responses` and `instructions`, and write `block`, `periods`, `draw`.

    A trial runs through its periods until a response or the deadline, and then shows feedback.
    """

    name: ClassVar[str]
    responses: ClassVar[tuple[str, ...]]
    factors: ClassVar[tuple[str, ...]] = ("target",)
    """The columns that `periods` and `answer` read. Trials alike in these are of one kind."""
    compared: ClassVar[tuple[str, ...]] = ()
    """The columns that make the conditions on the dashboard. With none, the factors do."""
    instructions: ClassVar[Mapping[str, Instruction]]
    """By the value of the factor `told_by`. With one instruction, that factor is not needed."""
    told_by: ClassVar[str] = "task"
    default_front_end: ClassVar[str] = "direct"
    has_stop_signal: ClassVar[bool] = False
    shows_reward: ClassVar[bool] = False
    """Whether feedback shows the reward, and not whether the response was correct."""
    moves: ClassVar[bool] = False
    """Whether `draw` reads `pen.time`."""
    block_length: ClassVar[int] = 48
    practice_for_people: ClassVar[int] = 12

    fixation: float = chosen(0.8, 0.02, 10, "how long the cross is shown", "s")
    gap: float = chosen(0.2, 0, 10, "blank screen between the cross and the stimulus", "s")
    exposure: float = chosen(0.0, 0, 60, "how long the stimulus stays; 0: until the response", "s")
    deadline: float = chosen(2.0, 0.05, 60, "time to respond, from the relevant part's onset", "s")
    feedback: float = chosen(0.5, 0.02, 10, "how long the feedback is shown", "s")
    pace: float = chosen(0.0, 0, 60, "least time from an onset to the next trial's start", "s")
    trials: int = chosen(96, 1, MAX_TRIALS, "number of trials, without practice")
    practice: int = chosen(0, 0, 1000, "number of practice trials")

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.name = cls.__dict__.get("name", cls.__name__)

    def block(self, size: int, rng: np.random.Generator) -> Any:
        """One block's trials: a table, or a dict of columns, with a column for each factor."""
        raise NotImplementedError("write a block method")

    def periods(self, trial: Any) -> list[Period]:
        """The course of a trial, whose factors are its attributes. Then the screen is blank."""
        raise NotImplementedError("write a periods method")

    def draw(self, pen: Pen, screen: Screen) -> None:
        """Draw a stimulus or a cue."""
        raise NotImplementedError("write a draw method")

    def answer(self, trial: Any) -> str | None:
        """The correct response, or None if that is to withhold."""
        return None if pd.isna(trial.target) else trial.target

    def rewards(self, trials: pd.DataFrame, right: Array) -> Array:
        """What each response would earn, with a last column for none. NaN means no feedback.

        `right` has that shape too, and is true for the correct one.
        """
        return np.where(right, 1.0, -1.0)

    def design(self, rng: np.random.Generator, participant: int) -> Any:
        """Every trial, as `block` gives them, and with a column `block`. Block 0 is practice."""
        sizes = [self.practice, *even_blocks(self.trials, -(-self.trials // self.block_length))]
        blocks = [
            pd.DataFrame(self.block(size, rng)).assign(block=number)
            for number, size in enumerate(sizes)
            if size
        ]
        return pd.concat(blocks, ignore_index=True)

    @property
    def staircase(self) -> Staircase | None:
        return None

    @property
    def carries_over(self) -> bool:
        """Whether a trial depends on those before it, so that they must be run in order."""
        return self.staircase is not None

    @property
    def task_names(self) -> tuple[str, ...]:
        """The values of the column `task`, which a front end must know how to do."""
        return (self.name,)

    @property
    def times(self) -> tuple[float, ...]:
        """Times that the robot's step must divide, besides the lengths of the periods."""
        return self.fixation, self.gap, self.exposure, self.deadline, self.feedback, self.pace

    @property
    def keyboard(self) -> Mapping[str, tuple[str, ...]]:
        """What a person can answer, and the keys for it: by default its first letter."""
        return {name: SIDE_KEYS.get(name, (name[0].lower(),)) for name in self.responses}

    def response_to(self, pressed: str, trial: Any) -> str:
        """The response that an entry of `keyboard` stands for in this trial."""
        return pressed

    def labels(self, trials: pd.DataFrame) -> pd.Series:
        """Each trial's condition in words, for the dashboard: what differs among `trials`."""
        for name in set(self.compared) - set(trials):
            raise unknown(f"column, for `compared` of {self.name},", name, trials)
        names = [name for name in self.compared or self.factors if trials[name].nunique(False) > 1]
        words = trials[names or ["task"]].astype(object).fillna("none").map(str)
        return pd.Series(map(", ".join, words.to_numpy()), trials.index, str)

    def foreperiods(self) -> list[Period]:
        return [Period("fixation", self.fixation, Screen(CROSS)), Period("gap", self.gap)]

    def showing(self, screen: Screen) -> Period:
        """The period "stimulus", as long as `exposure` says."""
        return Period("stimulus", self.exposure or math.inf, screen)

    def part(self, response: Any) -> int:
        """The number for a part of the stimulus that calls for `response`, or for none."""
        return NEUTRAL if pd.isna(response) else self.responses.index(response)

    def schedule(self, seed: int | None = None, participant: int = 1) -> pd.DataFrame:
        """One participant's trials, in order. `attrs["seed"]` keeps the seed."""
        seed = seed_or_fresh(seed)
        rng = np.random.default_rng(seed_sequence(seed, Purpose.SCHEDULE, participant))
        table = self.design(rng, participant)
        block = np.asarray(table["block"], np.int32)
        who = np.full(len(block), participant, np.int32)
        first = {"participant": who, "block": block, "trial": count_within(who, block == 0)}
        first["task"] = table.get("task", named(0 * who, self.task_names[:1]))
        rest = {name: column for name, column in table.items() if name not in first}
        table = pd.DataFrame(first | rest, copy=False)
        table.attrs["seed"] = seed
        return table

    def complete(self, trials: pd.DataFrame) -> pd.DataFrame:
        """A person's trials, with a usual value in each factor that the file lacks."""
        usual = pd.DataFrame(self.design(np.random.default_rng(0), 1)).iloc[0].to_dict()
        usual["target"] = self.responses[0]
        return trials.assign(**{name: usual[name] for name in self.factors if name not in trials})
