"""The benchmark's random-dot measures: any selector, tuned alike, on the same noisy evidence."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from bgswitch.agent.front_ends.evidence import Direct
from bgswitch.agent.trial_batch import Batch, Model, participant_seeds
from bgswitch.common.jit import Array
from bgswitch.common.parameters import within
from bgswitch.envs.trials.dots import Dots
from bgswitch.selection import Selector
from bgswitch.studies.evolution import evolve

NOISE = 1.7
"""For a signal of 1. That is a drift of 13 × coherence at unit noise, near the monkeys'."""
BETWEEN_DECISIONS = 1.5  # s: seeing, moving, the feedback and the cross
INPUT_RANGES = {"scale": (0.05, 3.0), "baseline": (0.0, 0.6)}
"""Searched for every selector, so that none is judged on a scale that suits another."""


class DotsEffort(NamedTuple):
    tunings: int
    candidates: int
    generations: int
    training_trials: int
    test_trials: int


FULL, QUICK = DotsEffort(3, 16, 10, 1200, 4800), DotsEffort(1, 8, 3, 240, 960)


def dots_scores(
    selector: Selector, seed: int, quick: bool, fixed: Collection[str] = ()
) -> dict[str, Array]:
    """One replicate for each independent tuning, on fresh trials. `fixed` parameters stay.

    `dots_points_per_min` is right answers less wrong ones, which guessing leaves at 0, and is
    what tuning raises. `dots_accuracy` and `dots_decision_time_s` are of the answered trials.
    """
    effort = QUICK if quick else FULL
    training, test = (
        Batch(task := Dots(trials=count, stress=("accuracy",), deadline=2.0), task.schedule(0))
        for count in (effort.training_trials, effort.test_trials)
    )
    seeds = participant_seeds(seed, 2 * effort.tunings)
    scores = [
        _scores(test, _tuned(selector, training, effort, tuning, fixed), fresh)
        for tuning, fresh in zip(seeds[::2], seeds[1::2], strict=True)
    ]
    return {name: np.array([each[name] for each in scores]) for name in scores[0]}


def _scores(batch: Batch, model: Model, seed: int) -> dict[str, float]:
    answers = batch.run(model, seed, in_order=False)
    answered = answers.choice >= 0
    points = answers.correct.sum() - (answered & ~answers.correct).sum()
    seconds = (np.where(answered, answers.rt, batch.task.deadline) + BETWEEN_DECISIONS).sum()
    return {
        "dots_points_per_min": 60 * points / seconds,
        "dots_accuracy": answers.correct[answered].mean() if answered.any() else np.nan,
        "dots_decision_time_s": answers.rt[answered].mean() if answered.any() else np.nan,
        "dots_omissions": 1 - answered.mean(),
    }


def _tuned(
    selector: Selector, batch: Batch, effort: DotsEffort, seed: int, fixed: Collection[str]
) -> Model:
    own = {name: span for name, span in selector.tuning_ranges().items() if name not in fixed}
    spans = [*INPUT_RANGES.values(), *own.values()]

    def model(shares: Array) -> Model:
        scale, baseline, *values = map(float, map(within, spans, shares))
        front_end = Direct(signal=scale, noise=NOISE * scale, baseline=baseline, restart=True)
        return Model(front_end, selector.but(**dict(zip(own, values, strict=True))))

    def rate(population: Array) -> Array:
        fresh = next(seeds)
        scores = [_scores(batch, model(each), fresh) for each in population]
        return np.array([each["dots_points_per_min"] for each in scores])

    centre, seeds = np.full(len(spans), 0.5), iter(participant_seeds(seed, effort.generations))
    return model(evolve(rate, centre, 0.3, effort.candidates, effort.generations, seed, (0, 1)))
