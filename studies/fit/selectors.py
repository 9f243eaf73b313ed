"""Fitting a selector to every participant's RT distributions and errors.

Simulation is the cost, and one simulation can be scored against everybody. So all participants
share one growing library of candidates, and each takes the best of it. Each half of the data has
a library of its own, so that held-out trials steer nothing.
"""

from dataclasses import dataclass
from itertools import count

import numpy as np
import pandas as pd
from scipy.stats import qmc

from bgswitch.common.jit import Array
from bgswitch.common.noise import seed_sequence
from bgswitch.common.progress import progress
from bgswitch.studies.fit.blocks import folds
from bgswitch.studies.fit.likelihood import Decisions
from bgswitch.studies.fit.subject import Subject
from bgswitch.studies.workers import Workers

HALVES = 2
WHOLE = HALVES  # the subset with all trials follows the halves
ELITE = 8  # the candidates from which a participant's next ones are bred
CANDIDATES_IN_A_JOB = 8


@dataclass(frozen=True)
class Budget:
    """The same for every selector. Trials are simulated for each congruency."""

    first: int = 256
    first_trials: int = 64
    rounds: int = 16
    each_round: int = 32
    """At least; there are two for each participant, up to `most_each_round`."""
    most_each_round: int = 256
    trials: int = 256
    finalists: int = 3
    final_trials: int = 2048


QUICK = Budget(64, 64, 4, 16, 32, 128, 1, 512)


@dataclass(frozen=True)
class SelectorFit:
    subject: Subject
    group: dict[str, float]
    """The one set of parameters that suits all participants best."""
    participants: pd.DataFrame
    """Parameters from all trials, `log_likelihood` and `held_out_log_likelihood`."""
    predictions: pd.DataFrame
    """Simulated trials of each `participant`, from the fit that had not seen their `fold`."""


def fit_selector(
    subject: Subject, trials: pd.DataFrame, budget: Budget, workers: Workers, seed: int = 0
) -> SelectorFit:
    people = dict(list(trials.groupby("participant", sort=False)))
    held_out = np.array(
        [
            [subject.bins.count(own[folds(own, HALVES) == half]) for own in people.values()]
            for half in range(HALVES)
        ]
    )
    training = np.concatenate([held_out.sum(0) - held_out, [held_out.sum(0)]])
    library = _Library(subject, training, workers, seed)
    library.grow(budget)
    chosen = library.finalists(budget)

    rows, predictions, rng = [], [], np.random.default_rng(seed_sequence(seed, 1))
    for person, name in enumerate(people):
        unseen = 0.0
        for subset in range(WHOLE + 1):
            point, decisions = chosen[subset][person]
            counts = training[subset, person], held_out[subset % HALVES, person]
            values, seen, tested = subject.bins.fit(decisions, *counts)
            values = subject.values(point) | values
            if subset < WHOLE:
                unseen += tested
                simulated = subject.bins.responses(decisions, values, rng)
                predictions.append(simulated.assign(participant=name, fold=subset))
        scores = {"log_likelihood": seen, "held_out_log_likelihood": unseen}
        rows.append({"participant": name, **scores, **values})
    group = subject.values(chosen[WHOLE][-1][0])
    return SelectorFit(subject, group, pd.DataFrame(rows), pd.concat(predictions))


class _Library:
    """Scores are (candidates, subsets, participants + 1); the last is the participants' sum."""

    def __init__(self, subject: Subject, training: Array, workers: Workers, seed: int) -> None:
        self._subject, self._training, self._workers = subject, training, workers
        self._rng = np.random.default_rng(seed_sequence(seed))
        self._points = np.empty((0, len(subject.ranges)))
        self._scores = np.empty((0, len(training), training.shape[1] + 1))

    def grow(self, budget: Budget) -> None:
        targets = self._scores.shape[2]
        size = int(np.clip(2 * targets, budget.each_round, budget.most_each_round))
        halves, turns = np.repeat(np.arange(HALVES), size), count()
        for number in progress(range(budget.rounds + 1), self._subject.selector.name):
            if number == 0:
                points = qmc.Sobol(self._points.shape[1], rng=self._rng).random(budget.first)
                scores = self._run(points, budget.first_trials)[0]
            else:
                order = np.tile([next(turns) % targets for _ in range(size)], HALVES)
                reach = 0.12 * (1 - number / (budget.rounds + 1))
                points = np.array(
                    [self._breed(halves[n], order[n], reach) for n in range(len(order))]
                )
                scores = self._run(points, budget.trials)[0]
                for half in range(HALVES):
                    scores[halves != half, half] = -np.inf
            self._points = np.concatenate([self._points, points])
            self._scores = np.concatenate([self._scores, scores])

    def finalists(self, budget: Budget) -> list[list[tuple[Array, Decisions]]]:
        """For each subset and target, the best of the leaders, after a longer, fresh simulation."""
        leaders = np.argsort(-self._scores, axis=0, kind="stable")[: budget.finalists]
        rerun = np.unique(leaders)
        scores, decisions = self._run(self._points[rerun], budget.final_trials, keep=True)
        for subset in range(len(self._training)):
            scores[~np.isin(rerun, leaders[:, subset]), subset] = -np.inf
        return [[(self._points[rerun[n]], decisions[n]) for n in row] for row in scores.argmax(0)]

    def _breed(self, half: int, target: int, reach: float) -> Array:
        """Differential evolution: a leader, moved by the difference of two of the elite."""
        elite = self._points[np.argsort(-self._scores[:, half, target], kind="stable")[:ELITE]]
        one, other = self._rng.choice(elite, 2, replace=False)
        leader = elite[min(self._rng.geometric(0.5), ELITE) - 1]
        jitter = reach * self._rng.random() * self._rng.standard_normal(len(leader))
        return (leader + self._rng.uniform(0.2, 0.8) * (one - other) + jitter).clip(0, 1)

    def _run(self, points: Array, trials: int, keep: bool = False) -> tuple[Array, list[Decisions]]:
        parts = np.split(points, range(CANDIDATES_IN_A_JOB, len(points), CANDIDATES_IN_A_JOB))
        seed = int(self._rng.integers(2**62))
        jobs = [(self._subject, part, trials, seed, self._training, keep) for part in parts]
        results = [each for job in self._workers.map(_score, jobs) for each in job]
        scores = np.array([score for score, _ in results], float)
        total = scores.sum(-1, keepdims=True)
        return np.concatenate([scores, total], -1), [decisions for _, decisions in results]


def _score(job: tuple[Subject, Array, int, int, Array, bool]) -> list[tuple]:
    subject, points, trials, seed, training, keep = job
    counts, results = training.reshape(-1, *training.shape[2:]), []
    for point in points:
        decisions = subject.decide(subject.values(point), trials, seed)
        best = subject.bins.log_likelihoods(decisions, counts).max(1)
        results.append((best.reshape(training.shape[:2]), decisions if keep else None))
    return results
