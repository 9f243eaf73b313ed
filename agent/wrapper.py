"""Lets a learned policy stand where the selector does."""

from typing import Any

import gymnasium
import numpy as np

from bgswitch.agent import behaviours
from bgswitch.agent.drives import BEHAVIOURS
from bgswitch.common.errors import InputError, require_range
from bgswitch.common.jit import Array


class ChooseBehaviour(gymnasium.Wrapper[Any, Any, Any, Any], gymnasium.utils.RecordConstructorArgs):
    """The action is a behaviour's index: 0 eat, 1 drink, 2 flee, 3 explore, 4 rest.

    Its gate opens fully for `hold` steps of 20 ms, whose rewards are summed.
    """

    def __init__(self, env: gymnasium.Env[Any, Any], hold: int = 10) -> None:
        require_range("hold", hold, 1, 10_000)
        gymnasium.utils.RecordConstructorArgs.__init__(self, hold=hold)
        super().__init__(env)
        self.action_space = gymnasium.spaces.Discrete(len(BEHAVIOURS))
        self._hold, self._scratch = hold, behaviours.scratch()

    def reset(self, **arguments: Any) -> tuple[Array, dict[str, Any]]:
        self._senses, info = self.env.reset(**arguments)
        return self._senses, info

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        if not self.action_space.contains(action):
            raise InputError(f"An action must be a behaviour's index, 0 to 4, not {action!r}.")
        gate, motors, total = np.eye(1, len(BEHAVIOURS), int(action)), np.zeros((1, 4)), 0.0
        for _ in range(self._hold):
            behaviours.blend(self._senses[None], gate, motors, self._scratch)
            self._senses, reward, terminated, truncated, info = self.env.step(motors[0])
            total += float(reward)
            if terminated or truncated:
                break
        return self._senses, total, terminated, truncated, info
