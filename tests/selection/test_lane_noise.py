from copy import deepcopy

import numpy as np
import pytest
from scipy import stats

from bgswitch.agent.front_ends import make_front_end
from bgswitch.agent.trial_batch import run_trials
from bgswitch.envs.trials import TASKS
from bgswitch.selection import Selector, start
from bgswitch.selection.lane_noise import LaneGenerator


def where_high(rng, level):
    noise = np.zeros(level.shape)
    noise[level > 0.02] = rng.normal(size=(level > 0.02).sum())
    return noise


DRAWS = {
    "normal": lambda rng, level: rng.normal(0, 1, level.shape),
    "shaped by its mean": lambda rng, level: rng.normal(level),
    "two draws": lambda rng, level: rng.random(level.shape) - rng.gumbel(size=level.shape),
    "integers": lambda rng, level: rng.integers(-1, 2, level.shape),
    "in a loop": lambda rng, level: np.array([[rng.random(), 0] for _ in level]),
    "only where needed": where_high,
    "through scipy": lambda rng, level: stats.norm.rvs(size=level.shape, random_state=rng),
}


def racer(draw):
    class Racer(Selector):
        cleared_between_trials = True

        def start(self, batch, channels):
            return {"level": np.zeros((batch, channels))}

        def step(self, state, salience, dt, rng):
            state["level"] += salience * dt
            state["level"] += 0.003 * draw(rng, state["level"])
            return 1.0 * (state["level"] > 0.08)

    return Racer()


@pytest.mark.parametrize("draw", DRAWS.values(), ids=DRAWS)
def test_a_lane_has_the_same_noise_alone_as_in_a_batch(draw):
    bids, limits = np.array([[1, 0.2], [0.5, 0.6], [2, 0]]), [60, 5, 40]
    batch = start(racer(draw), 2, 3, seed=[4, 5, 6])
    batch.advance(bids, 60, limit=limits)
    twin = deepcopy(batch)
    for switch in batch, twin:
        switch.race(bids, 30)
    assert (twin.snapshot() == batch.snapshot()).all()
    for lane, seed in enumerate([4, 5, 6]):
        alone = start(racer(draw), 2, seed=seed)
        alone.advance(bids[lane], limits[lane])
        alone.race(bids[lane], 30)
        assert (alone.snapshot()[0] == batch.snapshot()[lane]).all()


def test_a_participant_has_the_same_times_alone_as_among_others():
    task, selector = TASKS["simon"](trials=6, practice=0), racer(DRAWS["normal"])
    own = task.schedule(0)
    three = own.loc[[*own.index] * 3].assign(participant=np.repeat([1, 2, 3], len(own)))
    alone, among = (
        run_trials(make_front_end("dmc"), selector, trials, task, seed=0, in_order=True)["rt"]
        for trials in (own, three.reset_index(drop=True))
    )
    assert list(among[:6]) == list(alone) != list(among[6:12])


@pytest.mark.parametrize(
    ("method", "arguments", "law"),
    [
        ("random", (), stats.uniform()),
        ("uniform", (1, 3), stats.uniform(1, 2)),
        ("standard_normal", (), stats.norm()),
        ("normal", (1, 3), stats.norm(1, 3)),
        ("exponential", (2,), stats.expon(0, 2)),
        ("gumbel", (1, 3), stats.gumbel_r(1, 3)),
    ],
)
def test_draws_follow_their_law_and_are_independent(method, arguments, law):
    rng, rows = LaneGenerator(np.random.PCG64(0).random_raw((2, 4))), []
    for step in range(4000):
        rng.steps[:], rng.draws = step, 0
        rows.append(np.ravel([getattr(rng, method)(*arguments, size=(2, 2)) for _ in range(2)]))
    assert stats.kstest(np.ravel(rows), law.cdf).pvalue > 0.001
    with_next_step = np.hstack([rows[:-1], rows[1:]])
    assert abs(np.corrcoef(with_next_step.T) - np.eye(16)).max() < 0.07
