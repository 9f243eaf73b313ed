"""A batch of foraging episodes: the rules, joined to a body."""

from collections.abc import Sequence

import numpy as np

from bgswitch.common.errors import InputError
from bgswitch.common.jit import Array, all_finite
from bgswitch.common.noise import streams
from bgswitch.common.parameters import Parameters
from bgswitch.envs.foraging import rules
from bgswitch.envs.foraging.bodies import KinematicBodies, PyBulletBodies, pillars
from bgswitch.envs.foraging.layout import ALIVE, HIDDEN, OBSERVATION_SIZE, STATE
from bgswitch.envs.foraging.task import DT, ForagingTask, Position

BODIES: dict[str, type[PyBulletBodies | KinematicBodies]] = {
    "pybullet": PyBulletBodies,
    "kinematic": KinematicBodies,
}
WORLD_PURPOSE = 1_000_001  # keeps the world's noise apart from the selector's


class ForagingWorld:
    """One episode for each seed. A finished episode stands still until it is reset."""

    dt = DT
    steps_per_row = 1

    def __init__(self, task: ForagingTask, seeds: Sequence[int]) -> None:
        self.task, batch = task, len(seeds)
        self.state, self._hidden = np.zeros(batch, STATE), np.zeros(batch, HIDDEN)
        self.observation = np.zeros((batch, OBSERVATION_SIZE), np.float32)
        self.reward = self._hidden["reward"]
        self.recorded = {"state": self.state}
        self.troughs = {
            name: np.array(getattr(task.arena, name), np.float32) for name in ("food", "water")
        }
        self._streams = np.zeros((batch, 3, 4), np.uint64)
        self._arrays = (
            _as_record(task),
            self.troughs["food"],
            self.troughs["water"],
            pillars(task.arena),
            self.state,
            self._hidden,
            self._streams,
            self.observation,
        )
        self.bodies = BODIES[task.body](task.arena, self.state)
        self.reset(np.arange(batch), seeds)

    def reset(self, lanes: Array, seeds: Sequence[int] | None = None) -> None:
        """Start new episodes. Without `seeds`, each lane's noise carries on."""
        if seeds is not None:
            uses = self._streams.shape[1]
            self._streams[lanes] = [streams(seed, uses, WORLD_PURPOSE) for seed in seeds]
        self.state[lanes] = self._hidden[lanes] = 0
        rules.begin(self._arrays, lanes)
        self.bodies.reset(lanes)
        self.finished = False

    def step(self, action: Array) -> None:
        """`action` is (batch, 4), contiguous float64."""
        if action.shape != (len(self.state), 4) or not all_finite(action):
            raise InputError(f"An action must be four finite numbers for each robot, not {action}.")
        self.bodies.move(action)
        self.finished = not rules.advance(self._arrays, action)

    @property
    def time(self) -> Array:
        return self._hidden["step"] * DT

    @property
    def terminated(self) -> Array:
        return self.state["fate"] != ALIVE

    @property
    def truncated(self) -> Array:
        return ~self.terminated & (self._hidden["step"] >= self.task.steps)

    def place(self, thing: str, at: Position) -> None:
        """Move the first food or water trough, or make the predator appear."""
        if thing in self.troughs:
            self.troughs[thing][0] = at
            return
        self.state["predator"], self.state["predator_x"], self.state["predator_y"] = 1, *at
        self._hidden["predator_until"] = self._hidden["step"] + round(self.task.predator.stay / DT)

    def close(self) -> None:
        self.bodies.close()


def _as_record(task: ForagingTask) -> Array:
    """The task's numbers as one record for the kernels: `needs.hunger` is `needs_hunger`."""
    values = {"steps": task.steps, "sight": task.sight, "sensor_noise": task.sensor_noise}
    values["start_x"], values["start_y"] = task.arena.start
    for table in "arena", "needs", "predator", "whims":
        settings: Parameters = getattr(task, table)
        values |= {
            f"{table}_{key}": value for key, value in settings if not isinstance(value, tuple)
        }
    return np.array([tuple(values.values())], [(name, np.float64) for name in values])
