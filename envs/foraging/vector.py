"""`bgswitch/Foraging-v0` as one batch, for `gymnasium.make_vec`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from bgswitch.common.errors import require_range, unknown
from bgswitch.common.jit import Array
from bgswitch.common.noise import MAX_SEED
from bgswitch.envs.foraging.env import PICTURE_SIZE, ForagingEnv, spaces
from bgswitch.envs.foraging.layout import FATES
from bgswitch.envs.foraging.scene import ArenaScene
from bgswitch.envs.foraging.task import ForagingTask
from bgswitch.envs.foraging.world import ForagingWorld

MAX_ENVS = 1_000_000
_FATES = np.array(FATES, object)


class ForagingVectorEnv(VectorEnv[Any, Any, Any]):
    """Gives what a `SyncVectorEnv` of `ForagingEnv` gives, with all robots in one kernel call."""

    metadata = {  # noqa: RUF012
        **ForagingEnv.metadata,
        "render_modes": ["rgb_array"],
        "autoreset_mode": AutoresetMode.NEXT_STEP,
    }

    def __init__(self, num_envs: int = 1, render_mode: str | None = None, **settings: Any) -> None:
        require_range("num_envs", num_envs, 1, MAX_ENVS)
        if render_mode not in (None, "rgb_array"):
            raise unknown("render mode for a vector environment", render_mode, ["rgb_array"])
        self.num_envs, self.render_mode = num_envs, render_mode
        self.task = ForagingTask.parse(settings)
        self.single_observation_space, self.single_action_space = spaces(self.task)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.world = ForagingWorld(
            self.task, self.np_random.integers(MAX_SEED, size=num_envs).tolist()
        )
        self._ended = np.zeros(num_envs, bool)
        self._scene: ArenaScene | None = None

    def reset(
        self, *, seed: int | Sequence[int] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        lanes = np.flatnonzero((options or {}).get("reset_mask", np.ones(self.num_envs)))
        if isinstance(seed, int):
            super().reset(seed=seed)
            seed = range(seed, seed + self.num_envs)
        self.world.reset(lanes, None if seed is None else [seed[lane] for lane in lanes.tolist()])
        self._ended[lanes] = False
        return self.world.observation.copy(), self._info()

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        world = self.world
        world.step(np.ascontiguousarray(actions, np.float64))
        if self._ended.any():
            world.reset(np.flatnonzero(self._ended))
        terminated, truncated = world.terminated, world.truncated
        self._ended = terminated | truncated
        return world.observation.copy(), world.reward.copy(), terminated, truncated, self._info()

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        self._scene = scene = self._scene or ArenaScene(self.task.arena, PICTURE_SIZE)
        robots = zip(self.world.state, self.world.time, strict=True)
        return tuple(scene.draw(state, time, self.world.troughs) for state, time in robots)

    def close_extras(self, **_: Any) -> None:
        self.world.close()
        if self._scene:
            self._scene.close()

    def _info(self) -> dict[str, Any]:
        fates = _FATES[self.world.state["fate"].astype(np.intp)]
        return {"fate": fates, "_fate": np.ones(self.num_envs, bool)}
