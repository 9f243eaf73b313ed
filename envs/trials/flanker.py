"""The flanker task, after Lee, Pitt and Myung: which way does the middle arrow point?"""

from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field

from bgswitch.common.jit import Array
from bgswitch.common.parameters import chosen, option, published
from bgswitch.envs.trials.conflict import ConflictTask
from bgswitch.envs.trials.design import ONE_OR_MORE, dealt, even_blocks, runs_of_two, trial_table
from bgswitch.envs.trials.screen import Pen, Screen
from bgswitch.envs.trials.stimulus import ABSENT, DIRECTIONS, NEUTRAL, TASKS
from bgswitch.envs.trials.task import MAX_TRIALS

Share = Annotated[float, Field(ge=0, le=1)]
PRACTICE_REPETITION = 0.5


class FlankerDesign(ConflictTask):
    """Answer to the middle arrow. Blocks differ in how often the congruency repeats.

    With other `congruencies` than one congruent and one incongruent, the order is just shuffled.
    """

    name = "flanker"
    responses = DIRECTIONS
    block_length = 40

    fixation: float = published(0.8, 0.02, 10, "how long the cross is shown", "s")
    gap: float = published(0.2, 0, 10, "blank screen between the cross and the arrows", "s")
    exposure: float = published(0.2, 0, 60, "how long the arrows stay; 0: until the response", "s")
    deadline: float = published(1.5, 0.05, 60, "time to respond", "s")
    pace: float = published(2.0, 0, 60, "least time from an onset to the next trial's start", "s")
    trials: int = published(240, 1, MAX_TRIALS, "number of trials, without practice")
    practice: int = published(20, 0, 1000, "number of practice trials")
    blocks: int | None = chosen(None, 1, 100_000, "number of blocks; unset: one for 40 trials")
    repetition: Annotated[tuple[Share, ...], Field(min_length=1, max_length=100), ONE_OR_MORE] = (
        option((0.3, 0.7), "shares of repetition, each for an equal run of blocks")
    )

    @property
    def task_names(self) -> tuple[str, ...]:
        return ("flanker",)

    def design(self, rng: np.random.Generator, participant: int) -> pd.DataFrame:
        """Even-numbered participants get the shares of repetition in reverse."""
        lengths = even_blocks(self.trials, self.blocks or -(-self.trials // self.block_length))
        sizes = [self.practice, *lengths]
        numbers = np.repeat(np.arange(len(sizes)), sizes)
        if sorted(self.congruencies) != ["congruent", "incongruent"]:
            blocks = [self.block(size, rng) for size in sizes if size]
            return pd.concat(blocks, ignore_index=True).assign(block=numbers)
        order = self.repetition if participant % 2 else self.repetition[::-1]
        shares = [order[block * len(order) // len(lengths)] for block in range(len(lengths))]
        shares = [PRACTICE_REPETITION, *shares]
        sequences = [runs_of_two(*block, rng) for block in zip(sizes, shares, strict=True)]
        target = np.concatenate([_directions(sequence, rng) for sequence in sequences])
        congruent, soa = np.concatenate(sequences), np.zeros(len(target))
        for kind in range(4):
            mine = 2 * (numbers > 0) + congruent == kind
            soa[mine] = dealt(self.soas, int(mine.sum()), rng)
        distractor, task = np.where(congruent, target, 1 - target), TASKS.index("flanker")
        table = trial_table(DIRECTIONS, task, target, distractor, soa, True, numbers)
        return table.assign(repetition=np.repeat(shares, sizes))

    def draw(self, pen: Pen, screen: Screen) -> None:
        for x in range(-32, 33, 16):
            part = screen.second if x else screen.first
            if part == NEUTRAL:
                pen.line((x - 5, 0), (x + 5, 0))
            elif part != ABSENT:
                pen.arrow(x, right=bool(part))


def _directions(congruent: Array, rng: np.random.Generator) -> Array:
    """Left and right equally often, among the congruent trials and among the others."""
    target = np.empty(len(congruent), np.int8)
    for trials in (congruent, ~congruent):
        target[trials] = (rng.permutation(int(trials.sum())) + rng.integers(2)) % 2
    return target
