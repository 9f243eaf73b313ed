"""What the Stroop and flanker scenarios share."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np
import pandas as pd
from pydantic import ConfigDict, model_validator

from bgswitch.agent.front_ends import FrontEnd, make_front_end
from bgswitch.agent.front_ends.registry import front_end_class
from bgswitch.agent.trial_agent import TrialAgent
from bgswitch.common.errors import unknown
from bgswitch.common.parameters import Parameters, option
from bgswitch.envs.trials.design import scored
from bgswitch.envs.trials.sitting import Embodied
from bgswitch.envs.trials.world import TrialWorld
from bgswitch.scenarios.scenario import Block, Scenario
from bgswitch.selection import Selector

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from bgswitch.scenarios.result import Result

LATEST_TRIAL = ("response", "rt", "decision_time", "onset")  # columns of the trace


class AgentSettings(Parameters):
    """Any other key is a parameter of the front end."""

    model_config = ConfigDict(extra="allow")

    front_end: str = option("model-1", "what turns the stimulus into saliences")
    perception: Literal["features", "camera"] = option("features", "be told, or read the pixels")

    @model_validator(mode="before")
    @classmethod
    def _with_every_parameter(cls, given: Any) -> Any:
        name = (
            given.get("front_end", cls.model_fields["front_end"].default)
            if isinstance(given, dict)
            else None
        )
        if not isinstance(name, str):
            return given
        valid = [*cls.model_fields, *front_end_class(name).model_fields]
        for key in given.keys() - valid:
            raise unknown(f"{name} key", f"agent.{key}", [f"agent.{each}" for each in valid])
        theirs = {key: value for key, value in given.items() if key not in cls.model_fields}
        return given | make_front_end(name, **theirs).model_dump(exclude_none=True)

    def make_front_end(self) -> FrontEnd:
        return make_front_end(self.front_end, **(self.model_extra or {}))


class TrialScenario(Embodied, Scenario):
    view = "bgswitch.viewer.trial_view:TrialView"

    agent: AgentSettings = AgentSettings()

    @model_validator(mode="after")
    def _front_end_does_the_task(self) -> Self:
        self.agent.make_front_end().require_tasks(self.tasks_and_soas[0])
        return self

    @property
    def longest(self) -> float:
        lead = max(0, -min(self.tasks_and_soas[1]))
        each = self.foreperiod + lead + max(self.deadline + self.feedback, self.pace)
        return (self.trials + self.practice) * each

    def make_world(self, seeds: Sequence[int]) -> TrialWorld:
        return TrialWorld(self, seeds, camera=self.agent.perception == "camera")

    def make_agent(
        self, world: TrialWorld, selectors: Sequence[Selector], seeds: Sequence[int]
    ) -> TrialAgent:
        front_end = self.agent.make_front_end()
        return TrialAgent(front_end, selectors, len(self.responses), world.dt, seeds)

    def make_meter(self, world: TrialWorld, agent: Any) -> "TrialMeter":
        return TrialMeter(self, [sitting.schedule for sitting in world.sittings])

    def figure(self, result: "Result") -> "Figure":
        from bgswitch.analysis.figures import literal

        figure = self.draw_trials(result.tables["trials"])
        who = f"{self.agent.front_end} with {self.selector.name}, seed {self.seed} (simulated)"
        figure.suptitle(literal(f"{self.title or self.task.capitalize()}: {who}"))
        return figure

    def metrics_of(self, trials: pd.DataFrame) -> dict[str, Any]:
        rates = {
            f"{outcome}_rate": float((trials["outcome"] == outcome).mean())
            for outcome in ("error", "omission", "premature")
        }
        measures = self.measure_trials(trials)
        return {
            "trials": len(trials),
            **{k: round(float(v), 6) for k, v in measures.items()},
            **rates,
        }

    def measure_trials(self, trials: pd.DataFrame) -> dict[str, float]:
        raise NotImplementedError

    def draw_trials(self, trials: pd.DataFrame) -> "Figure":
        raise NotImplementedError


class TrialMeter:
    """Picks each finished trial out of the trace. Practice gets a table of its own."""

    def __init__(self, scenario: TrialScenario, schedules: list[pd.DataFrame]) -> None:
        self._scenario, self._schedules = scenario, schedules
        self._results = np.zeros((len(LATEST_TRIAL), len(schedules), len(schedules[0]) + 1))
        self._done = np.zeros(len(schedules), int)
        self._tables: dict[str, pd.DataFrame] | None = None

    def feed(self, block: Block) -> None:
        done = block["trials_done"]
        if (done[-1] == self._done).all():
            return
        for results, name in zip(self._results, LATEST_TRIAL, strict=True):
            results[np.arange(done.shape[1]), done] = block[name]
        self._done, self._tables = done[-1], None

    def metrics(self) -> list[dict[str, Any]]:
        lanes = range(len(self._done))
        return [self._scenario.metrics_of(self._of(lane)["trials"]) for lane in lanes]

    def tables(self) -> dict[str, pd.DataFrame]:
        self._tables = self._tables or self._of(0)
        return self._tables

    def _of(self, lane: int) -> dict[str, pd.DataFrame]:
        done, practice = self._done[lane], self._scenario.practice
        response, rt, decision_time, onset = self._results[:, lane, 1 : done + 1]
        table = scored(self._schedules[lane][:done], response, rt)
        table = table.assign(decision_time=decision_time, onset=onset)
        tables = {"trials": table[practice:].reset_index(drop=True)}
        return tables | ({"practice": table[:practice]} if practice else {})
