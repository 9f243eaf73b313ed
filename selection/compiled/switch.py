"""A batch of compiled selectors."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from bgswitch.common.errors import PluginError
from bgswitch.common.jit import Array, specialised
from bgswitch.common.noise import Seed
from bgswitch.selection.columns import Columns
from bgswitch.selection.compiled.driver import NO_EXTRAS, drive
from bgswitch.selection.compiled.selector import CompiledSelector, pack
from bgswitch.selection.compiled.tile import draw_entry
from bgswitch.selection.learning import D1_WEIGHT
from bgswitch.selection.selector import Names, Selector
from bgswitch.selection.switch import Lanes, Purposes, Switch

_DRIVERS: dict[type, Any] = {}


class CompiledSwitch(Switch):
    selector: CompiledSelector

    def __init__(
        self, lanes: Columns, channels: Names, dt: float, seed: Seed, purpose: Purposes, noisy: bool
    ) -> None:
        super().__init__(lanes, channels, dt, seed, purpose, noisy)
        kind = type(self.selector)
        if kind.step is not Selector.step or self.selector.has_own_learning:
            raise PluginError(
                f"The selector {kind.name!r} has a step or a learn, so it must subclass Selector."
            )
        self._stimulated = False
        self._beginning = np.ones(len(lanes), bool)
        self._resting = self._resting_state()
        self._state = self._resting.take(self._lanes.owners, axis=2)
        self._prepare()

    def retune(self, selector: Selector) -> None:
        super().retune(selector)
        self._resting = self._resting_state()
        self._prepare()

    def stepper(self, salience: Array) -> Callable[[], object]:
        plain = salience.shape == self.gate.shape and salience.dtype == np.float64
        may_saturate = self.working_range.safe < 1
        if self.learns or may_saturate or not plain or not salience.flags.c_contiguous:
            return super().stepper(salience)
        return partial(self._drive, *self._arguments, NO_EXTRAS, salience[None], self._substeps, 0)

    def __getstate__(self) -> dict[str, Any]:
        """Views and addresses would not survive copying, so they are made anew."""
        made = "_arguments", "_shown", "_slots", "_drive"
        return {name: value for name, value in vars(self).items() if name not in made}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._prepare()

    def _resting_state(self) -> Array:
        distinct = Columns(self._lanes.selectors)
        return self.selector.resting_state(distinct, self.channels, self._substep)

    def _prepare(self) -> None:
        distinct, channels = Columns(self._lanes.selectors), len(self.channels)
        # Weights that were learned stay in force when learning is switched off.
        program = self.selector.program(distinct, self._stimulated or self._learning is not None)
        constants = self.selector.constants(distinct, channels, self._substep)
        parameters = pack(program, constants, len(distinct))
        if len(distinct) > 1:
            parameters = parameters.take(self._lanes.owners, axis=1)
        status = self.gate, self.selected, self.choice, self._raced, self._beginning
        draws = self.selector.draws(channels)
        noisy = any(np.any(constants.get(name, 0)) for name in ("noise", "second_noise"))
        self._arguments = (
            program.family,
            (program.entry(), draw_entry() if noisy else 0, *draws),
            (parameters, self._state, self._streams, *status),
            program.memory(len(self._state), len(self._state) + 2 + draws[1]),
        )
        if program.dtype not in _DRIVERS:
            example = *self._arguments, NO_EXTRAS, np.zeros((1, 1, 1)), 0, 0
            _DRIVERS[program.dtype] = specialised(drive, *example)
        self._drive, self._slots = _DRIVERS[program.dtype], program.slots
        self._shown = self._state[:channels].T

    def _run(
        self, rows: Array, hold: int, responses: int, limit: Array | None, current: dict[str, Array]
    ) -> None:
        extras = NO_EXTRAS if limit is None else (limit, *NO_EXTRAS[1:])
        if current:
            if not self._stimulated:
                self._stimulated = True
                self._prepare()
            shape = max(map(len, current.values())), len(self.gate)
            values = np.array(
                [np.broadcast_to(each, shape) for each in current.values()], order="C"
            )
            slots = np.array([self._slots.index(f"current_{name}") for name in current], np.int64)
            extras = extras[0], values, slots
        if self._learning and (weights := self._shown[:, self.selector.weight_rows]).size:
            weights[:] = self._learning.lifted[:, D1_WEIGHT:]
        self._drive(*self._arguments, extras, rows, hold, responses)

    def _rest(self, lanes: Lanes) -> None:
        self._state[..., lanes] = self._resting[..., self._lanes.owners[lanes]]
        self._beginning[lanes] = True

    def _snapshot(self) -> Array:
        return self._shown

    def _read(self, snapshots: Array) -> dict[str, Array]:
        return self.selector.show(snapshots, self._lanes)
