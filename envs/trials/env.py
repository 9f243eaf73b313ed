"""`bgswitch/Stroop-v0` and `bgswitch/Flanker-v0`."""

from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces

from bgswitch.common.errors import unknown
from bgswitch.common.jit import Array
from bgswitch.common.noise import MAX_SEED
from bgswitch.envs.base import RenderedEnv
from bgswitch.envs.trials.design import scored
from bgswitch.envs.trials.eye import PIXELS
from bgswitch.envs.trials.flanker import FlankerDesign
from bgswitch.envs.trials.scene import DeskScene
from bgswitch.envs.trials.sitting import Embodied
from bgswitch.envs.trials.stimulus import NEUTRAL, OUTCOMES, TASKS
from bgswitch.envs.trials.stroop import StroopDesign
from bgswitch.envs.trials.world import TrialWorld

PICTURE_SIZE = (640, 400)
PERCEPTIONS = ("features", "camera")
Observation = dict[str, Any]


class StroopTask(StroopDesign, Embodied):
    pass


class FlankerTask(FlankerDesign, Embodied):
    pass


class TrialEnv(RenderedEnv):
    """A robot faces a screen, and answers by voice or by pressing a button.

    Arguments: `perception` (`features` or `camera`), and the keys of the task.

    Observation: `task` (0 colour, 1 word, 2 flanker); `manual` (0 speak, 1 press); `feedback`
    (0 none, 1 correct, 2 wrong, 3 too slow, 4 too soon); and either `camera`, 64 × 64 pixels, or
    `stimulus`: ink and word, or centre and flanks, each a response's index, -1 absent, -2 neutral.

    Action: for each response, the share of the step, counted from its end, for which it is
    commanded. A rise from 0 starts a keystroke or a word. So 0 and 1 are enough, and a fraction
    times the command to the millisecond. A step is 10 ms, or less if a time needs it.

    Reward: 1 for a correct response, and -1 for any other end of a trial. `info["trial"]` then
    holds its row of the trials table.

    Episode end: terminated after the last trial's feedback.
    """

    metadata = {"render_modes": ["rgb_array", "human"], "render_fps": 100}  # noqa: RUF012
    task_class: ClassVar[type[Embodied]]

    def __init__(
        self, render_mode: str | None = None, perception: str = "features", **settings: Any
    ) -> None:
        super().__init__(render_mode)
        if perception not in PERCEPTIONS:
            raise unknown("perception", str(perception), PERCEPTIONS)
        self.task = self.task_class.parse(settings)
        self.world = TrialWorld(self.task, [0], perception == "camera")
        self.metadata = {**self.metadata, "render_fps": round(1 / self.world.dt)}
        responses = len(self.task.responses)
        offered: dict[str, spaces.Space[Any]] = {
            "camera": spaces.Box(0, 255, (PIXELS, PIXELS, 3), np.uint8),
            "stimulus": spaces.MultiDiscrete([responses - NEUTRAL] * 2, start=[NEUTRAL] * 2),
            "task": spaces.Discrete(len(TASKS)),
            "manual": spaces.Discrete(2),
            "feedback": spaces.Discrete(len(OUTCOMES) + 1),
        }
        self._spaces = {name: offered[name] for name in self.world.observation}
        self.observation_space = spaces.Dict(self._spaces)
        self.action_space = spaces.Box(0, 1, (responses,))
        self._scene: DeskScene | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self.world.reset([int(self.np_random.integers(MAX_SEED)) if seed is None else seed])
        self.watch(0.0)
        return self._observation(), {}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        world, state = self.world, self.world.state
        sitting, done = world.sittings[0], state["trials_done"][0]
        world.step(np.array(action, np.float64, ndmin=2))
        self.watch(sitting.now / 1000)
        if state["trials_done"][0] == done:
            return self._observation(), 0.0, world.finished, False, {}
        row = scored(sitting.schedule[done : done + 1], state["response"], state["rt"])
        trial = {**row.to_dict("records")[0], "decision_time": float(state["decision_time"][0])}
        return (
            self._observation(),
            1.0 if trial["correct"] else -1.0,
            False,
            False,
            {"trial": trial},
        )

    def picture(self) -> Array:
        self._scene = self._scene or DeskScene(self.task.responses, PICTURE_SIZE)
        return self._scene.draw(self.world.state[0])

    def close(self) -> None:
        super().close()
        self.world.close()
        if self._scene:
            self._scene.close()

    def _observation(self) -> Observation:
        seen = self.world.observation
        return {name: seen[name][0].astype(space.dtype) for name, space in self._spaces.items()}


class StroopEnv(TrialEnv):
    task_class = StroopTask


class FlankerEnv(TrialEnv):
    task_class = FlankerTask
