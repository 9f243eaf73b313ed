"""A batch of foraging episodes: the rules, joined to a body."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from bgswitch.common.errors import InputError
from bgswitch.common.jit import Array, all_finite, specialised
from bgswitch.common.noise import Purpose, streams
from bgswitch.common.parameters import Parameters
from bgswitch.common.records import record
from bgswitch.envs.foraging import rules
from bgswitch.envs.foraging.bodies import KinematicBodies, PyBulletBodies, pillars
from bgswitch.envs.foraging.layout import ALIVE, HIDDEN, NEED, STATE, STREAMS, SUPPLY, TIMER
from bgswitch.envs.foraging.resources import Inventory, Position, require_regrowth_counts
from bgswitch.envs.foraging.task import CATCH, DT, REACH, Dropouts, ForagingTask

BODIES: dict[str, type[PyBulletBodies | KinematicBodies]] = {
    "pybullet": PyBulletBodies,
    "kinematic": KinematicBodies,
}


class ForagingWorld:
    """One episode for each seed. A finished episode stands still until it is reset.

    It keeps no view of an array, since a copy or a pickle would part the two.
    """

    dt = DT
    steps_per_row = 1

    def __init__(
        self, task: ForagingTask, seeds: Sequence[int], most_steps: float = np.inf
    ) -> None:
        require_regrowth_counts(task.resources)
        self.task, self.inventory, batch = task, task.inventory, len(seeds)
        self._steps = min(task.steps, most_steps)
        needs, supplies = self.inventory.needs, self.inventory.supplies
        self.state, self._hidden = np.zeros(batch, STATE), np.zeros(batch, HIDDEN)
        self.observation = np.zeros((batch, self.inventory.observation_size), np.float32)
        self.troughs = np.array([at for each in supplies for at in each.at], np.float32)
        self.stock = np.ones((batch, len(self.troughs)), np.float32)
        self._levels = np.zeros((batch, len(needs) + len(supplies)), np.float32)
        self._dropout = np.zeros((batch, len(supplies)), bool)
        self._streams = np.zeros((batch, len(STREAMS), 4), np.uint64)
        self._action_shape = batch, self.inventory.action_size
        self._fixed = (
            _as_record(task, self._steps),
            *_tables(self.inventory),
            self.troughs,
            pillars(task.arena),
        )
        self._lanes = (
            *(self.state, self._hidden, np.zeros((batch, len(needs))), self._levels),
            *(self.stock, np.zeros((batch, len(supplies)), TIMER), self._dropout),
            *(self._streams, self.observation),
        )
        self._prepare()
        self.bodies = BODIES[task.body](task.arena, task.robot, self.state)
        self.reset(np.arange(batch), seeds)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_advance": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._prepare()

    def _prepare(self) -> None:
        example = np.empty(self._action_shape)
        self._advance = specialised(rules.advance, self._fixed, self._lanes, example)

    def reset(self, lanes: Array, seeds: Sequence[int | None] = ()) -> None:
        """Start new episodes. The noise of a lane that has no seed carries on."""
        for lane, seed in zip(lanes, seeds, strict=False):
            if seed is not None:
                self._streams[lane] = streams(seed, self._streams.shape[1], Purpose.WORLD)
        self.state[lanes] = self._hidden[lanes] = self._levels[lanes] = self._dropout[lanes] = 0
        rules.begin(self._fixed, self._lanes, lanes)
        self._advance(self._fixed, self._lanes, np.empty((0, self.inventory.action_size)))
        self.bodies.reset(lanes)
        self.finished = False

    def step(self, action: Array) -> None:
        """`action` is (batch, wheels and mouths)."""
        action = np.ascontiguousarray(action, np.float64)
        if action.shape != self._action_shape or not all_finite(action):
            size = self.inventory.action_size
            raise InputError(f"An action must be {size} finite numbers a robot, not {action}.")
        self.bodies.move(action)
        self.finished = not self._advance(self._fixed, self._lanes, action)

    @property
    def recorded(self) -> dict[str, Array]:
        needs, supplies = self.inventory.needs, self.inventory.supplies
        names = [*(need.name for need in needs), *(supply.column for supply in supplies)]
        columns = {"state": self.state, "levels": self._levels.view(record(single=names))[:, 0]}
        if any(each.capacity or each.away for each in supplies):
            columns["stock"] = self.stock
        return columns | ({"dropout": self._dropout} if self.task.has_dropouts else {})

    @property
    def reward(self) -> Array:
        return self._hidden["reward"]

    @property
    def time(self) -> Array:
        return self._hidden["step"] * DT

    @property
    def terminated(self) -> Array:
        return self.state["fate"] != ALIVE

    @property
    def truncated(self) -> Array:
        return ~self.terminated & (self._hidden["step"] >= self._steps)

    def place(self, thing: str, at: Position) -> None:
        """Move a resource's first trough, or make the predator appear."""
        if thing == "predator":
            self.state["predator"], self.state["predator_x"], self.state["predator_y"] = 1, *at
            stay = round(self.task.predator.stay / DT)
            self._hidden["predator_until"] = self._hidden["step"] + stay
        else:
            self.troughs[self.inventory.first_troughs[thing]] = at

    def close(self) -> None:
        self.bodies.close()


def _tables(inventory: Inventory) -> tuple[Array, Array]:
    needs = [(n.sensed_at, n.fate, n.fatal, n.start, n.rate) for n in inventory.needs]
    supplies = [
        (
            *(inventory.needs.index(inventory.need_of(s)), s.sensed_at),
            *(s.troughs.start, s.troughs.stop, s.intake, s.later_intake, s.capacity, s.regrowth),
            *(s.size, s.danger, s.away, s.stay),
        )
        for s in inventory.supplies
    ]
    return np.array(needs, NEED), np.array(supplies, SUPPLY)


def _as_record(task: ForagingTask, steps: float) -> Array:
    """The task's numbers as one record for the kernels: `whims.size` is `whims_size`."""
    values = {"steps": steps, "half_time": task.steps / 2}
    values |= {"sight": task.sight, "sensor_noise": task.sensor_noise}
    values["threat_noise"] = task.threat_noise
    values["troughs_change"] = task.has_dropouts or any(each.away for each in task.resources)
    values["start_x"], values["start_y"] = task.arena.start
    values |= {"reach": REACH + task.robot.extra_radius, "catch": CATCH + task.robot.extra_radius}
    tables: dict[str, Parameters] = {
        "arena": task.arena,
        "effort": task.effort,
        "predator": task.predator,
        "whims": task.whims,
        "dropouts": task.dropouts or Dropouts(enabled=False),
    }
    for table, settings in tables.items():
        values |= {
            f"{table}_{key}": value for key, value in settings if not isinstance(value, tuple)
        }
    return np.array([tuple(values.values())], record(double=values))
