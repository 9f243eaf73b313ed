"""The thesis's criteria for a switch (section 1.2.1), without a body.

Each test returns its measures, with a value for each replicate. NaN means "never".
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from bgswitch.analysis import gates
from bgswitch.analysis.pieron import fit_pieron
from bgswitch.common.jit import Array
from bgswitch.selection import Selector, start

DT = 0.001
PATIENCE = 5.0  # s
LEVELS = np.linspace(0, 1, 21)
LEAD_IN = (0.5, 0.0)


def channels_for(selector: Selector) -> int:
    return max(2, selector.channel_range[0])


class Bench:
    """Two competing channels, for each of some conditions and replicates."""

    def __init__(self, selector: Selector, replicates: int, seed: int, conditions: int = 1) -> None:
        channels = channels_for(selector)
        self.switch = start(selector, channels, conditions * replicates, DT, seed, noisy=True)
        self._shape = conditions, replicates
        self._salience = np.zeros((*self._shape, channels))

    def hold(self, first: ArrayLike, second: ArrayLike, seconds: float) -> Array:
        """The gates after `seconds`. Saliences broadcast to (conditions, replicates)."""
        gate = self.switch.advance(self._set(first, second), round(seconds / DT))
        return gate.reshape(self._salience.shape)

    def race(self, first: ArrayLike, second: ArrayLike) -> tuple[Array, Array]:
        self.switch.race(self._set(first, second), round(PATIENCE / DT))
        return self.switch.choice.reshape(self._shape), self.switch.decision_time.reshape(
            self._shape
        )

    def doing(self) -> Array:
        salience = self._salience.reshape(self.switch.gate.shape)
        return gates.behaviours(self.switch.gate, salience).reshape(self._shape)

    def _set(self, first: ArrayLike, second: ArrayLike) -> Array:
        self._salience[..., 0], self._salience[..., 1] = first, second
        return self._salience.reshape(self.switch.gate.shape)


def selection_map(selector: Selector, replicates: int, seed: int) -> Array:
    """The state 2 s from rest, as (first salience, second salience, replicates)."""
    first, second = (grid.reshape(-1, 1) for grid in np.meshgrid(LEVELS, LEVELS, indexing="ij"))
    gate = Bench(selector, replicates, seed, len(first)).hold(first, second, 2.0)
    return gates.states(gate).reshape(len(LEVELS), len(LEVELS), replicates)


def distortion(states: Array) -> dict[str, Array]:
    return {f"{name}_share": (states == n).mean(axis=(0, 1)) for n, name in enumerate(gates.STATES)}


def floor(selector: Selector, replicates: int, seed: int) -> dict[str, Array]:
    """The least lone salience at which anything is chosen within 5 s."""
    levels = np.linspace(0, 1, 101)
    choice, _ = Bench(selector, replicates, seed, len(levels)).race(levels[:, None], 0)
    return {"floor": _first(levels, choice >= 0)}


def switching(selector: Selector, replicates: int, seed: int) -> dict[str, Array]:
    """After 2 s at (0.5, 0), the saliences become (0.2, 0.7)."""
    bench, times = Bench(selector, replicates, seed), np.arange(1, 1501) * 2 * DT
    was_full = bench.hold(*LEAD_IN, 2.0)[0, :, 0] >= gates.FULL
    full = np.array([bench.hold(0.2, 0.7, 2 * DT)[0] >= gates.FULL for _ in times])
    left, arrived = _first(times, ~full[..., 0]), _first(times, full[..., 1])
    gap = np.where(was_full, np.maximum(arrived - left, 0), np.nan)
    return {"switching_time_s": gap, "latency_s": arrived}


def hysteresis(selector: Selector, replicates: int, seed: int) -> dict[str, Array]:
    """The least lead from which a challenger holds the switch, 2 s after a 2 s bout at 0.5."""
    leads = np.linspace(-0.2, 0.5, 71)
    bench = Bench(selector, replicates, seed, len(leads))
    bench.hold(*LEAD_IN, 2.0)
    seated = bench.doing() == 0
    bench.hold(0.5, 0.5 + leads[:, None], 2.0)
    won = bench.doing() == 1
    # Counting the losses gives the lead with even odds, also where noise blurs the edge.
    lead = leads[0] + (leads[1] - leads[0]) * (~won).sum(axis=0)
    return {"lead_needed": np.where(won.any(axis=0) & seated.any(axis=0), lead, np.nan)}


def interruption(selector: Selector, replicates: int, seed: int) -> dict[str, Array]:
    """A salience of 1 joins one of 0.5, after 1 s and after 10 s. A miss counts as 5 s."""
    found, times = {}, np.arange(1, round(PATIENCE / DT) + 1) * DT
    for name, bout in ("after_short_bout_s", 1.0), ("after_long_bout_s", 10.0):
        bench, delay = Bench(selector, replicates, seed), np.full(replicates, PATIENCE)
        bench.hold(*LEAD_IN, bout)
        for time in times:
            bench.hold(0.5, 1, DT)
            delay[(bench.doing()[0] == 1) & (delay == PATIENCE)] = time
            if delay.max() < PATIENCE:
                break
        found[name] = delay
    return found


def noise(selector: Selector, replicates: int, seed: int) -> dict[str, Array]:
    """Saliences (0.6, 0.5), with Gaussian noise of SD 0.1 that is new every 20 ms, for 10 s."""
    bench, rng = Bench(selector, replicates, seed), np.random.default_rng(seed)
    last, switches, right = np.full(replicates, -1), np.zeros(replicates), np.zeros(replicates)
    for first, second in rng.normal([[0.6], [0.5]], 0.1, (500, 2, replicates)):
        bench.hold(first, second, 0.02)
        doing = bench.doing()[0]
        switches += (doing >= 0) & (last >= 0) & (doing != last)
        right += doing == 0
        last = np.where(doing >= 0, doing, last)
    return {"switches_per_min": switches * 6, "stronger_share": right / 500}


def pieron(selector: Selector, replicates: int, seed: int) -> dict[str, Array]:
    """Piéron's law on the mean time to choose a lone salience of 0.3 to 1, over 50 trials."""
    levels, trials = np.linspace(0.3, 1, 15), 50
    _, times = Bench(selector, replicates * trials, seed, len(levels)).race(levels[:, None], 0)
    fits = np.full((2, replicates), np.nan)
    for replicate, means in enumerate(
        times.reshape(len(levels), replicates, trials).mean(axis=2).T
    ):
        answered = np.isfinite(means)
        if answered.sum() >= 5 and np.ptp(means[answered]) > DT:
            fit = fit_pieron(levels[answered], means[answered])
            fits[:, replicate] = fit.r_squared, fit.exponent
    return {"r_squared": fits[0], "exponent": fits[1]}


def _first(values: Array, reached: Array) -> Array:
    """Along the first axis, the first of `values` at which `reached` is true."""
    return np.where(reached.any(axis=0), values[reached.argmax(axis=0)], np.nan)


TESTS: tuple[Callable[[Selector, int, int], dict[str, Array]], ...] = (
    floor,
    switching,
    hysteresis,
    interruption,
    noise,
    pieron,
)
