"""Trials laid out for models with a memory, and divided for cross-validation."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from bgswitch.analysis.sequence import follows
from bgswitch.common.errors import require_range
from bgswitch.common.jit import Array

MAX_PLACES = 5_000_000


@dataclass(frozen=True)
class Blocks:
    """Arrays of (steps, blocks): each block is a column, padded at its end."""

    incongruent: Array
    first: Array
    """No trial is known to come straight before, so control starts afresh."""
    places: tuple[Array, Array]
    """The step and the block of each row of the table."""

    @classmethod
    def of(cls, trials: pd.DataFrame) -> Self:
        blocks = trials.groupby(["participant", "block"], sort=False)
        places = blocks.cumcount().to_numpy(), blocks.ngroup().to_numpy()
        shape = places[0].max() + 1, places[1].max() + 1
        require_range("The longest block times all blocks", shape[0] * shape[1], 1, MAX_PLACES)
        incongruent, first = np.zeros(shape, bool), np.ones(shape, bool)
        incongruent[places] = trials["congruency"] == "incongruent"
        first[places] = ~follows(trials)
        return cls(incongruent, first, places)

    @property
    def repeated(self) -> Array:
        return self.incongruent == np.roll(self.incongruent, 1, axis=0)

    def spread(self, values: Array) -> Array:
        """A value for each row of the table as (steps, blocks), with 0 in the padding."""
        result = np.zeros(self.first.shape, values.dtype)
        result[self.places] = values
        return result


def folds(trials: pd.DataFrame, count: int) -> Array:
    """The fold in which each of one participant's trials is held out.

    Blocks are dealt to the folds in turn. One block alone is first cut into runs of consecutive
    trials, at least six, so that a slow drift falls on every fold.
    """
    parts = pd.factorize(trials["block"])[0]
    if parts.max() == 0:
        parts = np.arange(len(trials)) * max(count, 6) // len(trials)
    return parts % count
