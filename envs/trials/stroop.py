"""The Stroop task's design: name the ink, or read the word."""

from itertools import cycle, product
from typing import Annotated, Literal

import numpy as np
import pandas as pd
from pydantic import Field

from bgswitch.common.jit import Array
from bgswitch.common.noise import seed_sequence
from bgswitch.common.parameters import chosen, option
from bgswitch.envs.trials.design import ONE_OR_MORE, SCHEDULE, Design, even_blocks, trial_table
from bgswitch.envs.trials.stimulus import COLOURS, CONGRUENCIES, NEUTRAL, TASKS

Congruency = Literal["neutral", "incongruent", "congruent"]
Soa = Annotated[float, Field(ge=-10, le=10)]
SOME = Field(min_length=1, max_length=1000)


class StroopDesign(Design):
    """Blocks of one task and one way to answer. In each, all conditions come equally often."""

    colours: int = chosen(2, 2, len(COLOURS), "number of colours")
    tasks: Annotated[tuple[Literal["colour", "word"], ...], SOME, ONE_OR_MORE] = option(
        ("colour", "word"), "name the colour, read the word, or both in turn"
    )
    modes: Annotated[tuple[Literal["vocal", "manual"], ...], SOME, ONE_OR_MORE] = option(
        ("vocal",), "answer by voice, by button, or both in turn"
    )
    congruencies: Annotated[tuple[Congruency, ...], SOME, ONE_OR_MORE] = option(
        CONGRUENCIES, "kinds of stimulus; name one twice to show it twice as often"
    )
    soas: Annotated[tuple[Soa, ...], SOME, ONE_OR_MORE] = option(
        (0.0,), "onsets of the irrelevant part, in seconds after the relevant one"
    )
    rounds: int = chosen(1, 1, 1000, "number of blocks for each task and way to answer")

    @property
    def responses(self) -> tuple[str, ...]:
        return COLOURS[: self.colours]

    @property
    def tasks_and_soas(self) -> tuple[tuple[str, ...], tuple[float, ...]]:
        return self.tasks, self.soas

    def schedule(self, seed: int = 0, participant: int = 1) -> pd.DataFrame:
        rng = np.random.default_rng(seed_sequence(seed, SCHEDULE, participant))
        kinds = list(product(self.modes, self.tasks))
        lengths = even_blocks(self.trials, len(kinds) * self.rounds)
        practice = even_blocks(self.practice, len(kinds))
        blocks = [*zip(practice, kinds, strict=False), *zip(lengths, cycle(kinds))]
        sizes = [size for size, _ in blocks]
        numbers = [0] * len(practice) + list(range(1, len(lengths) + 1))
        place = np.concatenate([rng.permutation(np.arange(n, dtype=np.int32)) for n in sizes])
        return trial_table(
            self.responses,
            np.repeat(np.array([TASKS.index(task) for _, (_, task) in blocks], np.int8), sizes),
            *self._stimuli(place),
            manual=np.repeat([mode == "manual" for _, (mode, _) in blocks], sizes),
            block=np.repeat(np.array(numbers, np.int32), sizes),
            participant=participant,
        )

    def conditions(self, repeats: int = 1) -> pd.DataFrame:
        """Every condition `repeats` times with every target, for runs without a body."""
        each = len(self.congruencies) * len(self.soas) * self.colours * repeats
        total = each * len(self.tasks) * len(self.modes)
        return self.but(trials=total, practice=0, rounds=1).schedule()

    def _stimuli(self, place: Array) -> tuple[Array, Array, Array]:
        """Target, distractor and SOA at each place of an endless, balanced list."""
        kinds, soas, colours = len(self.congruencies), len(self.soas), self.colours
        index = np.arange(kinds * soas * colours * (colours - 1))
        kind, turn = index % kinds, index // (kinds * soas)
        soa = np.array(self.soas)[index // kinds % soas]
        target = (turn + kind + index // kinds % soas) % colours
        other = (target + 1 + (turn // colours + kind) % (colours - 1)) % colours
        congruency = np.array(self.congruencies)[kind]
        distractor = np.select(
            [congruency == "neutral", congruency == "congruent"], [NEUTRAL, target], other
        )
        place = place % len(index)
        return target.astype(np.int8)[place], distractor.astype(np.int8)[place], soa[place]
