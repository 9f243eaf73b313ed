"""A batch of selectors at work: the state that goes with their parameters."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from copy import deepcopy
from functools import partial
from numbers import Real
from typing import Self, cast

import numpy as np
from numpy.typing import ArrayLike

from bgswitch.common.errors import InputError, unknown
from bgswitch.common.jit import Array, all_finite
from bgswitch.common.noise import Seed, streams
from bgswitch.selection.choice import NONE
from bgswitch.selection.columns import Columns
from bgswitch.selection.learning import SIGNALS, WEIGHT, Learning
from bgswitch.selection.selector import Names, Selector
from bgswitch.selection.working_range import WorkingRange, all_up_to

Currents = Mapping[str, ArrayLike]
Lanes = Array | slice
Purposes = tuple[int, ...]


class Switch(ABC):
    """Made by `start`. Its arrays are updated in place, so copy what you want to keep.

    A lane is one of the batch's independent selectors. `gate` is (batch, channels), from 0 to 1.
    `selected` and `choice` hold a channel's index for each lane, or -1.
    """

    def __init__(
        self, lanes: Columns, channels: Names, dt: float, seed: Seed, purpose: Purposes, noisy: bool
    ) -> None:
        batch, self.selector = len(lanes), lanes.selectors[lanes.owners[0]]
        self.channels, self.dt, self.seed = channels, dt, seed
        self.gate = np.zeros((batch, len(channels)))
        self.selected, self.choice = np.full(batch, NONE), np.full(batch, NONE)
        self._raced = np.zeros(batch, np.int64)  # substeps
        self._substeps = max(1, math.ceil(dt / self.selector.max_dt - 1e-9))
        self._substep = dt / self._substeps
        self._streams = streams(seed, batch, *purpose)
        self._lanes, self._noisy, self.working_range = lanes, noisy, WorkingRange(lanes)
        self._expected_rewards = np.inf, -np.inf
        self._learning = self._new_learning()
        self._shows_learning = self._learning is not None
        self._started = True

    def advance(
        self,
        salience: ArrayLike,
        steps: int = 1,
        *,
        limit: ArrayLike | None = None,
        current: Currents | None = None,
    ) -> Array:
        """Hold `salience`, (channels,) or (batch, channels), for `steps`. Returns `gate`.

        `salience` may also be (rows, batch or 1, channels); each row is held for `steps`. `limit`
        is the most steps that each lane takes in all. `current` stimulates nuclei during this
        call, as in {"stn": 0.5}, with a number, one for each lane, or (rows, batch).
        """
        self._go(salience, steps, 0, limit, current)
        return self.gate

    def stepper(self, salience: Array) -> Callable[[], object]:
        """`advance(salience)`, for a caller that refills this array with values from 0 to 1.

        It holds until the switch is retuned or stimulated.
        """
        return partial(self.advance, salience)

    def race(
        self,
        salience: ArrayLike,
        steps: int = 1,
        responses: int | None = None,
        *,
        limit: ArrayLike | None = None,
        current: Currents | None = None,
    ) -> bool:
        """`advance`, but a lane stops when it selects one of the first `responses` channels.

        The outcome is in `choice` and `decision_time`, and further races go on with the lanes
        that are undecided. Returns whether all have decided.
        """
        self._go(salience, steps, responses or len(self.channels), limit, current)
        return bool(self.choice.min() >= 0)

    @property
    def decision_time(self) -> Array:
        """Seconds spent in `race` up to the choice; NaN for an undecided lane."""
        return np.where(self.choice >= 0, (self._raced * self._substep).round(9), np.nan)

    def rearm(self, lanes: Lanes = slice(None)) -> None:
        """Let `lanes` (all, by default) race again, from the state that they are in."""
        self.choice[lanes], self._raced[lanes] = NONE, 0

    def clear(self, lanes: Lanes = slice(None)) -> None:
        """Put `lanes` (all, by default) back at rest. What they have learned stays."""
        self.rearm(lanes)
        self.gate[lanes], self.selected[lanes] = 0, NONE
        self._rest(lanes)

    @property
    def learns(self) -> bool:
        """Whether `learn` can change anything."""
        return self._learning is not None or self.selector.has_own_learning

    def learn(self, choice: ArrayLike, reward: ArrayLike) -> None:
        """Tell each lane what its choice earned. A choice of -1 or a NaN reward is no outcome."""
        chosen = self._for_each_lane("choice", choice, NONE, len(self.channels) - 1)
        earned = self._for_each_lane("reward", reward)
        if np.isinf(earned).any():
            raise InputError("reward must be finite, or NaN for no outcome.")
        untold = np.isnan(earned)
        self._learn(np.where(untold, NONE, chosen), np.where(untold, 0.0, earned))

    def expect_rewards(self, worst: float, best: float) -> None:
        """Give the range of the rewards beforehand, so that even the first outcome teaches."""
        if not -np.inf < worst < best < np.inf:
            raise InputError(f"worst must be less than best, not {worst!r} and {best!r}.")
        self._expected_rewards = worst, best
        if self._learning:
            self._learning.expect(worst, best)

    def retune(self, selector: Selector) -> None:
        """Give every lane new parameters, and keep its state."""
        self._lanes = Columns.repeating(selector, len(self.gate))
        vars(self).update(selector=selector, working_range=WorkingRange(self._lanes))
        self._learning = self._learning or self._new_learning()
        if self._learning:
            self._learning.retune(self._lanes)

    def signals(self) -> dict[str, Array]:
        """What the selector shows of its insides now, each (batch, channels)."""
        return self.read(self.snapshot())

    def snapshot(self) -> Array:
        """The raw state, (batch, rows, channels): cheap to store at every step."""
        if self._learning and self._shows_learning:
            return np.concatenate([self._snapshot(), self._learning.table], axis=1)
        return self._snapshot()

    def read(self, snapshots: Array) -> dict[str, Array]:
        """The signals in one snapshot, or in a stack of them."""
        signals = self._read(snapshots)
        for row in self._learning.shown if self._learning and self._shows_learning else ():
            signals.setdefault(SIGNALS[row], snapshots[..., row - len(SIGNALS), :])
        return signals

    def __setattr__(self, name: str, value: object) -> None:
        if name[0] != "_" and "_started" in vars(self) and value is not vars(self).get(name):
            raise InputError(
                f"Setting a switch's {name} would have no effect. Give dt, seed and channels to "
                "`start`, and new parameters to `retune`."
            )
        super().__setattr__(name, value)

    def __copy__(self) -> Self:
        return deepcopy(self)

    def __repr__(self) -> str:
        batch, channels = self.gate.shape
        return f"<Switch of {self.selector.name}: batch of {batch}, {channels} channels>"

    @abstractmethod
    def _run(
        self, rows: Array, hold: int, responses: int, limit: Array | None, current: dict[str, Array]
    ) -> None:
        """Hold each row for `hold` substeps. With `responses` above 0, this is a race."""

    @abstractmethod
    def _rest(self, lanes: Lanes) -> None: ...

    @abstractmethod
    def _snapshot(self) -> Array: ...

    @abstractmethod
    def _read(self, snapshots: Array) -> dict[str, Array]: ...

    def _learn(self, choice: Array, reward: Array) -> None:
        if self._learning:
            self._learning.update(choice, reward)

    def _new_learning(self) -> Learning | None:
        if self.selector.has_own_learning or not any(
            each.learning_rate for each in self._lanes.selectors
        ):
            return None
        learning = Learning(self._lanes, len(self.channels))
        learning.expect(*self._expected_rewards)
        return learning

    def _go(
        self,
        salience: ArrayLike,
        steps: int,
        responses: int,
        limit: ArrayLike | None,
        current: Currents | None,
    ) -> None:
        rows = np.array(salience, np.float64, ndmin=3, order="C", copy=None)
        batch, channels = self.gate.shape
        if rows.shape[1:] not in ((batch, channels), (1, channels)) or not len(rows):
            raise InputError(f"salience must be ({batch}, {channels}), not {np.shape(salience)}.")
        if type(steps) is not int or steps < 1:
            steps = self._whole_steps(steps)
        if not all_up_to(rows, self.working_range.safe):
            if not all_finite(rows):
                raise InputError("salience must be finite, but holds NaN or infinity.")
            if not self._noisy:
                self.working_range.require(rows, max(steps, 1) * self.dt)
        if not 0 <= responses <= channels:
            raise InputError(f"responses must be from 1 to {channels}, not {responses}.")
        if limit is not None:
            limit = self._for_each_lane("limit", limit, 0, 10**12) * self._substeps
        currents = self._currents(current, len(rows)) if current else {}
        run = self._run_weighted if self._learning else self._run
        run(rows, steps * self._substeps, responses, limit, currents)

    def _run_weighted(
        self, rows: Array, hold: int, responses: int, limit: Array | None, current: dict[str, Array]
    ) -> None:
        """`_run`, with the learned weights lifted for each row, or once for all that are noisy."""
        learning, size = cast(Learning, self._learning), len(rows) if self._noisy else 1
        for first in range(0, len(rows), size):
            some = slice(first, first + size)
            learning.lift(rows[0, :0] if self._noisy else rows[first], self.working_range.highest)
            bids = rows[some]
            if learning.weighs_saliences:
                bids = np.multiply(bids, learning.lifted[:, WEIGHT], order="C")
            left = None if limit is None else np.maximum(limit - first * hold, 0)
            now = {name: each[some] if len(each) > 1 else each for name, each in current.items()}
            self._run(bids, hold, responses, left, now)

    def _whole_steps(self, steps: float) -> int:
        number = isinstance(steps, Real) and 0 <= steps < np.inf
        if not number or not math.isclose(steps, round(steps)):
            raise InputError(
                f"steps must be a whole number from 0, not {steps!r}. It counts steps of "
                f"dt = {self.dt:g} s: for a time in seconds, give round(time / switch.dt)."
            )
        return round(steps)

    def _currents(self, current: Currents, rows: int) -> dict[str, Array]:
        checked, batch = {}, len(self.gate)
        for nucleus, given in current.items():
            if not self.selector.stimulable:
                raise InputError(f"The selector {self.selector.name!r} has no nuclei to stimulate.")
            if nucleus not in self.selector.stimulable:
                raise unknown("nucleus", nucleus, self.selector.stimulable)
            values = checked[nucleus] = np.array(given, np.float64, ndmin=2, order="C", copy=None)
            fits = values.ndim == 2 and len(values) in (1, rows) and values.shape[1] in (1, batch)
            if not fits or not all_finite(values):
                raise InputError(f"A current must be finite, and ({batch},) or ({rows}, {batch}).")
        return checked

    def _for_each_lane(self, name: str, given: ArrayLike, *whole_range: int) -> Array:
        """One number for each lane. With a range, they must be whole numbers within it."""
        try:
            values = np.empty(len(self.gate))
            values[:] = given
        except (TypeError, ValueError):
            raise InputError(f"{name} must be one number or {len(self.gate)}.") from None
        if not whole_range:
            return values
        low, high = whole_range
        if (values != np.minimum(np.maximum(np.rint(values), low), high)).any():
            raise InputError(f"{name} must hold whole numbers from {low} to {high:,}.")
        return values.astype(np.int64)
