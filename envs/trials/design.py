"""What the Stroop and flanker designs share: a trial's timing, and the table of trials."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pydantic import BeforeValidator

from bgswitch.common.jit import Array
from bgswitch.common.parameters import Parameters, chosen
from bgswitch.envs.trials.stimulus import CONGRUENCIES, MODES, NEUTRAL, OUTCOMES, TASKS

MAX_TRIALS = 20_000_000
ONE_OR_MORE = BeforeValidator(lambda given: given if isinstance(given, tuple) else (given,))
"""Lets a list of one be written without brackets: `modes=manual`."""
SCHEDULE = 7001  # keeps the order of trials apart from a seed's other uses


class Timing(Parameters):
    """Fixation, a gap, the stimulus until a response or the deadline, then feedback."""

    fixation: float = chosen(0.8, 0.02, 10, "how long the cross is shown", "s")
    gap: float = chosen(0.2, 0, 10, "blank screen between the cross and the stimulus", "s")
    exposure: float = chosen(0.0, 0, 60, "how long the stimulus stays; 0: until the response", "s")
    deadline: float = chosen(2.0, 0.05, 60, "time to respond, from the relevant part's onset", "s")
    feedback: float = chosen(0.5, 0.02, 10, "how long the feedback is shown", "s")
    pace: float = chosen(0.0, 0, 60, "least time from an onset to the next trial's start", "s")

    @property
    def foreperiod(self) -> float:
        return self.fixation + self.gap


class Design(Timing):
    """An experiment. Block 0 of its schedule, if there is one, is practice."""

    trials: int = chosen(96, 1, MAX_TRIALS, "number of trials, without practice")
    practice: int = chosen(0, 0, 1000, "number of practice trials")

    @property
    def responses(self) -> tuple[str, ...]:
        raise NotImplementedError

    @property
    def tasks_and_soas(self) -> tuple[tuple[str, ...], tuple[float, ...]]:
        raise NotImplementedError

    def schedule(self, seed: int = 0, participant: int = 1) -> pd.DataFrame:
        """One participant's trials, in order."""
        raise NotImplementedError


def trial_table(
    responses: tuple[str, ...],
    task: ArrayLike,
    target: ArrayLike,
    distractor: ArrayLike,
    soa: ArrayLike = 0.0,
    manual: ArrayLike = False,
    block: ArrayLike = 1,
    participant: ArrayLike = 1,
) -> pd.DataFrame:
    """Trials from indices into `TASKS` and `responses`. A single value serves every trial.

    A distractor may be `NEUTRAL`. A negative `soa` shows it before the target.
    """
    task, target, distractor, soa, manual, block, participant = np.broadcast_arrays(
        *map(np.atleast_1d, (task, target, distractor, soa, manual, block, participant))
    )
    neutral = distractor == NEUTRAL
    congruency = np.where(neutral, np.int8(0), np.int8(1) + (distractor == target))
    columns = {
        "participant": participant.astype(np.int32),
        "block": block.astype(np.int32),
        "trial": _count_within(participant, block == 0),
        "task": _named(task, TASKS),
        "congruency": _named(congruency, CONGRUENCIES),
        "soa": soa.astype(np.float64),
        "mode": _named(manual, MODES),
        "target": _named(target, responses),
        "distractor": _named(np.where(neutral, np.int8(-1), distractor), responses),
    }
    return pd.DataFrame(columns, copy=False)


def outcomes(target: Array, choice: Array, rt: Array) -> Array:
    """Indices into `OUTCOMES`. A response up to the relevant part's onset is never correct."""
    outcome = (choice != target).astype(np.int8)
    outcome[choice < 0] = OUTCOMES.index("omission")
    outcome[rt <= 0] = OUTCOMES.index("premature")
    return outcome


def scored(trials: pd.DataFrame, choice: Array, rt: Array) -> pd.DataFrame:
    """`trials` with what happened. `choice` is -1 and `rt` NaN where nothing did."""
    outcome = outcomes(trials["target"].cat.codes.to_numpy(), choice, rt)
    columns = {
        "response": _named(choice, tuple(trials["target"].cat.categories)),
        "correct": outcome == 0,
        "outcome": _named(outcome, OUTCOMES),
        "rt": rt,
    }
    return pd.concat([trials, pd.DataFrame(columns, trials.index, copy=False)], axis=1)


def even_blocks(trials: int, blocks: int) -> list[int]:
    """Block lengths that differ by one at most. Empty blocks are left out."""
    return [trials // blocks + (block < trials % blocks) for block in range(min(blocks, trials))]


def _named(codes: Array, names: tuple[str, ...]) -> pd.Categorical:
    return pd.Categorical.from_codes(codes.astype(np.int8), names)


def _count_within(participant: Array, practice: Array) -> Array:
    """1, 2, 3…, starting again with each participant and after the practice."""
    count = np.arange(len(participant), dtype=np.int32)
    first = count.copy()
    first[1:] *= (participant[1:] != participant[:-1]) | (practice[1:] != practice[:-1])
    return count - np.maximum.accumulate(first) + 1
