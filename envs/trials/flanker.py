"""The flanker task's design, after Lee, Pitt and Myung: which way does the middle arrow point?"""

from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field

from bgswitch.common.jit import Array
from bgswitch.common.noise import seed_sequence
from bgswitch.common.parameters import chosen, option, published
from bgswitch.envs.trials.design import (
    MAX_TRIALS,
    ONE_OR_MORE,
    SCHEDULE,
    Design,
    even_blocks,
    trial_table,
)
from bgswitch.envs.trials.stimulus import DIRECTIONS, TASKS

Share = Annotated[float, Field(ge=0, le=1)]
PRACTICE_REPETITION, BLOCK_LENGTH = 0.5, 40


class FlankerDesign(Design):
    """Half the trials are congruent. Blocks differ in how often the congruency repeats."""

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
    def responses(self) -> tuple[str, ...]:
        return DIRECTIONS

    @property
    def tasks_and_soas(self) -> tuple[tuple[str, ...], tuple[float, ...]]:
        return ("flanker",), (0.0,)

    def schedule(self, seed: int = 0, participant: int = 1) -> pd.DataFrame:
        """One participant's trials. Even-numbered participants get the shares in reverse."""
        rng = np.random.default_rng(seed_sequence(seed, SCHEDULE, participant))
        order = self.repetition if participant % 2 else self.repetition[::-1]
        lengths = even_blocks(self.trials, self.blocks or -(-self.trials // BLOCK_LENGTH))
        shares = [order[block * len(order) // len(lengths)] for block in range(len(lengths))]
        sizes, shares = [self.practice, *lengths], [PRACTICE_REPETITION, *shares]
        blocks = [congruency_sequence(*block, rng) for block in zip(sizes, shares, strict=True)]
        target = np.concatenate([_directions(block, rng) for block in blocks])
        table = trial_table(
            DIRECTIONS,
            TASKS.index("flanker"),
            target,
            np.where(np.concatenate(blocks), target, 1 - target),
            manual=True,
            block=np.repeat(np.arange(len(sizes)), sizes),
            participant=participant,
        )
        return table.assign(repetition=np.repeat(shares, sizes))


def congruency_sequence(length: int, repetition: float, rng: np.random.Generator) -> Array:
    """Whether each trial is congruent: half are, and the share of repeats is the nearest possible.

    The number of repeats fixes the number of runs, so each kind's trials are cut into its runs.
    """
    if length < 2:
        return rng.random(length) < 0.5
    runs = max(2, length - round(repetition * (length - 1)))
    lengths = np.empty(runs, np.int64)
    for kind in (0, 1):
        trials, pieces = (length + 1 - kind) // 2, (runs + 1 - kind) // 2
        cuts = np.sort(rng.permutation(trials - 1)[: pieces - 1]) + 1
        lengths[kind::2] = np.diff(np.concatenate([[0], cuts, [trials]]))
    return np.repeat((np.arange(runs) + rng.integers(2)) % 2 == 0, lengths)


def _directions(congruent: Array, rng: np.random.Generator) -> Array:
    """Left and right equally often, among the congruent trials and among the others."""
    target = np.empty(len(congruent), np.int8)
    for trials in (congruent, ~congruent):
        target[trials] = (rng.permutation(int(trials.sum())) + rng.integers(2)) % 2
    return target
