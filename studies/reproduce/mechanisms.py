"""Response mechanisms that only the claims need, written as a user's selector would be."""

import numpy as np

from bgswitch.common.jit import Array
from bgswitch.selection import BasalGanglia, Link, Nucleus, Selector, chosen

State = dict[str, Array]


class StraightLine(Selector):
    """A control whose time falls in a straight line with the lead, and whose noise is symmetric."""

    name = "straight-line"
    cleared_between_trials = True

    longest: float = chosen(0.8, 0, 10, "time to choose with no lead", "s")
    noise: float = chosen(0.0, 0, 10, "SD of the lead, drawn once for each decision")

    def start(self, batch: int, channels: int) -> State:
        return {"elapsed": np.zeros(batch), "jitter": np.zeros(batch)}

    def step(self, state: State, salience: Array, dt: float, rng: np.random.Generator) -> Array:
        if (fresh := state["elapsed"] == 0).any():
            state["jitter"][fresh] = self.noise * rng.standard_normal(len(fresh))[fresh]
        state["elapsed"] += dt
        runner_up, best = np.sort(salience)[:, -2:].T
        due = state["elapsed"] >= self.longest * (1 - (best - runner_up) - state["jitter"])
        return (due[:, None] & (salience == best[:, None])).astype(float)


class SampleAndRecover(Selector):
    """Our reading of Phaf et al. (1990): sample a response, and then try to recover it."""

    name = "sample-and-recover"
    cleared_between_trials = True
    max_dt = 0.025  # one iteration (Stafford 2003, footnote 6)

    def step(self, state: State, salience: Array, dt: float, rng: np.random.Generator) -> Array:
        shares = salience.cumsum(axis=1) / salience.sum(axis=1, keepdims=True)
        sampled = (rng.random((len(salience), 1)) < shares).argmax(axis=1)
        recovered = rng.random(salience.shape) < -np.expm1(-salience)
        return np.eye(salience.shape[1])[sampled] * recovered


class Opal(Selector):
    """OpAL (Collins & Frank 2014): the circuits' learning rule, with a softmax and no circuit."""

    name = "opal"
    cleared_between_trials = True
    learned = ("value", "go", "no_go")

    learning_rate: float = chosen(0.3, 0, 1, "that of both actors")
    critic_rate: float = chosen(0.1, 0, 1, "that of the expected reward")
    sharpness: float = chosen(1.0, 0, 100, "inverse temperature of the choice")
    go_bias: float = chosen(0.0, -1, 1, "how far dopamine favours go over no-go in the choice")

    def start(self, batch: int, channels: int) -> State:
        ones = np.ones((batch, channels))
        return {"value": self.initial_value * ones, "go": ones.copy(), "no_go": ones.copy()}

    def step(self, state: State, salience: Array, dt: float, rng: np.random.Generator) -> Array:
        worth = (1 + self.go_bias) * state["go"] - (1 - self.go_bias) * state["no_go"]
        offered = salience > 0
        bids = np.where(offered, self.sharpness * worth + rng.gumbel(size=worth.shape), -np.inf)
        return offered * np.eye(worth.shape[1])[bids.argmax(axis=1)]

    def learn(self, state: State, choice: Array, reward: Array) -> None:
        error = choice * (reward - state["value"])
        error *= np.where(error > 0, self.burst_gain, self.dip_gain)
        state["value"] += self.critic_rate * error
        state["go"] *= 1 + self.learning_rate * error
        state["no_go"] *= 1 - self.learning_rate * error


class SelfInhibiting(BasalGanglia):
    """The basal ganglia, in which a channel's salience slowly inhibits that same channel."""

    nuclei = (*BasalGanglia.nuclei, Nucleus("fatigue", tau=1.0))
    links = (*BasalGanglia.links, Link("salience", "fatigue", 1.0), Link("fatigue", "ctx", -0.1))
