"""A batch of robots, each sitting the experiment in its own order."""

from collections.abc import Sequence

import numpy as np

from bgswitch.common.errors import InputError
from bgswitch.common.jit import Array, all_finite
from bgswitch.envs.trials.eye import PIXELS
from bgswitch.envs.trials.screen import FEEDBACK
from bgswitch.envs.trials.sitting import STATE, Embodied, Sitting

ROW = 20  # ms of trace in a row: no two trials can end within one


class TrialWorld:
    """`observation` is that of the environments, with a batch axis. It is updated in place."""

    def __init__(self, task: Embodied, seeds: Sequence[int], camera: bool = False) -> None:
        self.dt, self.steps_per_row = task.frame / 1000, ROW // task.frame
        self.state = state = np.zeros(len(seeds), STATE)
        self.recorded = {"state": state}
        pictures = np.zeros((len(seeds) * camera, PIXELS, PIXELS, 3), np.uint8)
        self.observation = {
            **({"camera": pictures} if camera else {"stimulus": state["screen"][:, 1:]}),
            "task": state["task"],
            "manual": state["manual"],
            "feedback": np.zeros(len(seeds), np.int8),
        }
        self._shape = len(seeds), len(task.responses)
        self.sittings = [
            Sitting(task, record, pictures[lane] if camera else None)
            for lane, record in enumerate(state)
        ]
        self.reset(seeds)

    def reset(self, seeds: Sequence[int]) -> None:
        for sitting, seed in zip(self.sittings, seeds, strict=True):
            sitting.reset(seed)
        self._observe()

    def step(self, action: Array) -> None:
        if action.shape != self._shape or not all_finite(action):
            raise InputError(f"An action must be {self._shape[1]} finite numbers, not {action}.")
        for sitting, drive in zip(self.sittings, action.tolist(), strict=True):
            if not sitting.finished:
                sitting.step(drive)
        self._observe()

    def close(self) -> None:
        for sitting in self.sittings:
            sitting.close()

    def _observe(self) -> None:
        self.finished = all(sitting.finished for sitting in self.sittings)
        np.maximum(self.state["screen"][:, 0] - (FEEDBACK - 1), 0, out=self.observation["feedback"])
