"""The two ways to try a selector without a body."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from bgswitch.common.errors import InputError, require_range
from bgswitch.common.jit import Array
from bgswitch.common.noise import Seed, seed_or_fresh
from bgswitch.selection.selector import Names, Selector
from bgswitch.selection.starting import start

if TYPE_CHECKING:
    import pandas as pd

MAX_TRIALS = 100_000_000
MAX_TRACE_VALUES = 1_000_000_000
MAX_TIMEOUT = 3600.0
TRIALS_AT_ONCE = 30_720


@dataclass(frozen=True, repr=False)
class Simulation:
    """The state after each step. `gate` and every signal have the shape of the salience."""

    dt: float
    selected: Array
    gate: Array
    signals: dict[str, Array]
    channels: Names
    seed: Seed

    @property
    def time(self) -> Array:
        return self.dt * np.arange(1, len(self.selected) + 1)

    def to_frame(self) -> "pd.DataFrame":
        """A row for each step (and lane, in a batch), and columns such as `gate_eat`."""
        import pandas as pd

        index = pd.Index(self.time.round(9), name="time")
        if self.gate.ndim == 3:
            lanes = range(self.gate.shape[1])
            index = pd.MultiIndex.from_product([index, lanes], names=["time", "lane"])
        columns = {"selected": self.selected.ravel()}
        for signal, values in [("gate", self.gate), *self.signals.items()]:
            for channel, name in enumerate(self.channels):
                columns[f"{signal}_{name}"] = values[..., channel].ravel()
        return pd.DataFrame(columns, index)

    def __repr__(self) -> str:
        shown = ", ".join(["gate", *self.signals])
        return f"<Simulation of {len(self.gate) * self.dt:g} s, shape {self.gate.shape}: {shown}>"


def simulate(
    selector: Selector | Sequence[Selector],
    salience: ArrayLike,
    dt: float = 0.001,
    seed: Seed | None = None,
    channels: Sequence[str] | None = None,
) -> Simulation:
    """Run from rest through `salience`: (steps, channels) or (steps, batch, channels).

    `channels` names them. Without a `seed` a fresh one is drawn, and kept in the result.
    """
    given = _numbers(salience)
    if given.ndim not in (2, 3) or not given.size:
        shapes = "(steps, channels) or (steps, batch, channels)"
        raise InputError(f"salience must be {shapes}, not {given.shape}.")
    rows = given.reshape(len(given), -1, given.shape[-1]) if given.ndim == 2 else given
    switch = start(selector, channels or rows.shape[2], rows.shape[1], dt, seed, noisy=True)
    # Step by step, noise could not be told from a salience that stays too high.
    switch.working_range.require(rows, dt)
    state = switch.snapshot()
    size = len(rows) * (state.size + switch.gate.size)
    require_range("The number of values in a trace", size, 1, MAX_TRACE_VALUES)
    gate = np.empty((len(rows), *switch.gate.shape))
    selected = np.empty(gate.shape[:2], np.int64)
    states = np.empty((len(rows), *state.shape), state.dtype)
    for step, row in enumerate(rows):
        gate[step] = switch.advance(row)
        selected[step] = switch.selected
        states[step] = switch.snapshot()
    lanes = 0 if given.ndim == 2 and len(switch.gate) == 1 else slice(None)
    signals = {name: values[:, lanes] for name, values in switch.read(states).items()}
    return Simulation(dt, selected[:, lanes], gate[:, lanes], signals, switch.channels, switch.seed)


def reaction_times(
    selector: Selector,
    salience: ArrayLike,
    trials: int | None = None,
    dt: float = 0.001,
    timeout: float = 5.0,
    seed: int | None = None,
    channels: Sequence[str] | None = None,
) -> "pd.DataFrame":
    """Trials from rest, with `salience` (channels,) or (trials, channels) held until a choice.

    The table has `choice` (-1 on a time-out) and `rt` (s; NaN on a time-out). Its `attrs` hold the
    `seed`, which is a fresh one if none is given, and the gate's level `selected_at`.
    """
    import pandas as pd

    given = _numbers(salience)
    count = (len(given) if given.ndim == 2 else 1) if trials is None else trials
    if not isinstance(count, int | np.integer):
        raise InputError(f"trials must be a whole number, not {count!r}.")
    if given.ndim not in (1, 2) or (given.ndim == 2 and len(given) != count):
        raise InputError(f"salience must be (channels,) or ({count}, channels), not {given.shape}.")
    require_range("trials", count, 1, MAX_TRIALS)
    require_range("dt", dt, 1e-6, 1)
    require_range("timeout", timeout, dt, MAX_TIMEOUT)
    seed, names = seed_or_fresh(seed), channels or given.shape[-1]
    choice, rt = np.empty(count, np.int64), np.empty(count)
    for first in range(0, count, TRIALS_AT_ONCE):
        part = slice(first, first + TRIALS_AT_ONCE)
        switch = start(selector, names, len(rt[part]), dt, seed, purpose=(first,))
        switch.race(given[part] if given.ndim == 2 else given, int(timeout / dt + 1e-6))
        choice[part], rt[part] = switch.choice, switch.decision_time
    table = pd.DataFrame({"choice": choice, "rt": rt}, copy=False)
    table.attrs = {"seed": seed, "selected_at": selector.selection_level(names)}
    return table


def _numbers(salience: ArrayLike) -> Array:
    try:
        return np.asarray(salience, np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"salience must be an array of numbers: {error}") from None
