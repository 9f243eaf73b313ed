"""`bgswitch/Foraging-v0`."""

from typing import Any

import numpy as np
from gymnasium.spaces import Box

from bgswitch.common.jit import Array
from bgswitch.common.noise import MAX_SEED
from bgswitch.envs.base import RenderedEnv
from bgswitch.envs.foraging.layout import FATES, RAY_LENGTH, RAYS
from bgswitch.envs.foraging.scene import ArenaScene
from bgswitch.envs.foraging.task import DT, ForagingTask
from bgswitch.envs.foraging.world import ForagingWorld

PICTURE_SIZE = (640, 432)


def spaces(task: ForagingTask) -> tuple[Box, Box]:
    """One robot's observation and action spaces."""
    low = [0, 0, *[0, -np.pi, 0] * 3, *[0] * RAYS]
    high = [1, 1, *[1, np.pi, task.sight] * 3, *[RAY_LENGTH] * RAYS]
    return Box(np.array(low, np.float32), np.array(high, np.float32)), Box(-1, 1, (4,))


class ForagingEnv(RenderedEnv):
    """A wheeled robot must eat, drink and keep away from a predator.

    Arguments: the keys of `ForagingTask`, with tables as dicts.

    Observation: hunger and thirst; size (0 if unseen), bearing (rad, anticlockwise) and distance
    (m) of the nearest food in sight, the nearest water, and a threat; 16 ranges (m).

    Action: left and right wheel speeds; eating and drinking, which act above 0 at a trough.

    Reward: the fall in the drive √(hunger² + thirst²). Death sets the drive to its greatest.

    Episode end: terminated by death, whose cause is `info["fate"]`; truncated at `duration`.
    """

    metadata = {"render_modes": ["rgb_array", "human"], "render_fps": round(1 / DT)}  # noqa: RUF012

    def __init__(self, render_mode: str | None = None, **settings: Any) -> None:
        super().__init__(render_mode)
        self.task = ForagingTask.parse(settings)
        self.observation_space, self.action_space = spaces(self.task)
        self.world = ForagingWorld(self.task, [int(self.np_random.integers(MAX_SEED))])
        self._scene: ArenaScene | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        self.world.reset(np.arange(1), None if seed is None else [seed])
        self.watch(0.0)
        return self.world.observation[0].copy(), {"fate": FATES[0]}

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        world = self.world
        world.step(np.array(action, np.float64, ndmin=2))
        if self.render_mode == "human":
            self.watch(world.time[0])
        fate = int(world.state["fate"][0])
        return (
            world.observation[0].copy(),
            float(world.reward[0]),
            fate > 0,
            world.finished and not fate,
            {"fate": FATES[fate]},
        )

    def picture(self) -> Array:
        self._scene = self._scene or ArenaScene(self.task.arena, PICTURE_SIZE)
        return self._scene.draw(self.world.state[0], self.world.time[0], self.world.troughs)

    def close(self) -> None:
        super().close()
        self.world.close()
        if self._scene:
            self._scene.close()
