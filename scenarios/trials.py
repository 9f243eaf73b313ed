"""The scenario of any reaction-time task: the task's keys, a body and an agent."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Self

import pandas as pd
from pydantic import Field, model_validator

from bgswitch.agent.trial_agent import TrialAgent
from bgswitch.agent.trial_batch import Model
from bgswitch.agent.trial_inputs import Channels
from bgswitch.agent.trial_range import require_working_range
from bgswitch.analysis.trial_measures import trial_measures
from bgswitch.common.errors import InputError, PluginError
from bgswitch.common.saved_fit import SavedFit
from bgswitch.envs.trials import TASKS, TrialTask
from bgswitch.envs.trials.body import Embodied
from bgswitch.envs.trials.timeline import Timeline
from bgswitch.envs.trials.world import TrialWorld
from bgswitch.scenarios.fitted import fitted_keys
from bgswitch.scenarios.migration import filled
from bgswitch.scenarios.scenario import Block, Recording, Scenario
from bgswitch.scenarios.trial_settings import (
    AgentSettings,
    Differences,
    People,
    require_known,
    require_spread,
)
from bgswitch.selection import Selector
from bgswitch.selection.registry import selector_class

if TYPE_CHECKING:
    from matplotlib.figure import Figure

OWN_REPORTS = {
    "stroop": "bgswitch.scenarios.stroop:StroopScenario",
    "flanker": "bgswitch.scenarios.flanker:FlankerScenario",
}
"""The tasks with measures beyond those that follow from their table's columns."""


class TrialScenario(TrialTask, Embodied, Scenario):
    view = "bgswitch.viewer.trial_view:TrialView"

    agent: AgentSettings
    differences: Differences = Field(
        {},
        description="for `simulate`: how much people differ in a key, as the SD of its logarithm",
    )
    people: People = Field(
        {}, description="for `simulate`: each person's value of a key, as a fit gives them"
    )

    @classmethod
    def with_fit(
        cls, table: dict[str, Any], fit: SavedFit, settings: Mapping[str, Any]
    ) -> dict[str, Any]:
        agent = table.get("agent", {})
        if not isinstance(agent, dict):
            return table  # for validation to name
        front_end = settings.get("agent.front_end", agent.get("front_end", cls.default_front_end))
        keys = fitted_keys(fit, cls.name, front_end)
        if keys and "perception" in agent:
            keys["agent"]["perception"] = agent["perception"]
        if keys and selector_class(table["selector"]["name"]).stimulable:
            # A circuit was fitted with these saliences, whether or not they are in its range.
            keys["selector"] = table["selector"] | {"allow_saturation": True}
        return table | keys

    def require_effect(self, keys: Collection[str]) -> None:
        super().require_effect(keys)
        for key in "agent.stop_strength", "agent.stop_delay":
            if key in keys and not self.has_stop_signal:
                raise InputError(f"{key} does nothing in {self.task}, which has no stop signal.")
        if "agent.hurry" in keys and not any(told.hurry for told in self.instructions.values()):
            raise InputError(
                f"agent.hurry does nothing in {self.task}, which never asks for speed."
            )
        for part, spreads in self.differences.items():
            for name in (name for name, spread in spreads.items() if spread):
                if {"differences", f"differences.{part}", f"differences.{part}.{name}"} & {*keys}:
                    require_spread(part, name, self.model, self.people)

    def but(self, **changes: Any) -> Self:
        """A part that is replaced is then the same for all of `people`."""
        people = {part: own for part, own in self.people.items() if part not in changes}
        return super().but(**{"people": people} | changes)

    @model_validator(mode="before")
    @classmethod
    def _with_the_tasks_front_end(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        usual = {"task": cls.name, "agent": {"front_end": cls.default_front_end}}
        return filled(given, usual)

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        self.agent.make_front_end().require_task(self)
        require_known(self.differences, self.model)
        if reason := self.selector.misfit(self.channels):
            raise InputError(reason)
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """The class is made when it is needed, so a pickle cannot name it."""
        return _blank, (TASKS[self.name],), self.__getstate__()

    @property
    def model(self) -> Model:
        """The simulated participant, for runs without a body."""
        return Model(self.agent.make_front_end(), self.selector, self.delays)

    @property
    def channels(self) -> tuple[str, ...]:
        return Channels.of(self, self.agent.make_front_end(), self.selector).names

    @property
    def longest(self) -> float:
        few = self.model_copy(update={"trials": min(self.trials, 20_000)})
        each = Timeline(self, few.schedule(0)).kinds["onset"].max() / 1000
        return (self.trials + self.practice) * float(
            each + max(self.deadline + self.feedback, self.pace)
        )

    def schedule_for(self, seed: int) -> pd.DataFrame:
        """The trials of the robot with that seed."""
        return self.schedule(seed, self.participant_for(seed))

    def make_world(self, seeds: Sequence[int]) -> TrialWorld:
        return TrialWorld(self, self, seeds, camera=self.agent.perception == "camera")

    def make_agent(
        self, world: TrialWorld, selectors: Sequence[Selector], seeds: Sequence[int]
    ) -> TrialAgent:
        front_end = self.agent.make_front_end()
        require_working_range(world.timeline, front_end, *set(selectors))
        agent = TrialAgent(self, [front_end] * len(seeds), selectors, seeds)
        if self.agent.perception == "camera":
            from bgswitch.agent.perception import Reader

            agent.perceive = Reader(world.timeline, len(seeds))
        return agent

    def make_meter(self, world: TrialWorld, agent: Any) -> "TrialMeter":
        return TrialMeter(self, world)

    def figure(self, result: Recording) -> "Figure":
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
        measures = {
            key: round(float(value), 6) for key, value in self.measure_trials(trials).items()
        }
        return {"trials": len(trials), **measures, **rates}

    def measure_trials(self, trials: pd.DataFrame) -> dict[str, float]:
        return trial_measures(trials)

    def draw_trials(self, trials: pd.DataFrame) -> "Figure":
        from bgswitch.analysis.trial_figures import trial_figure

        return trial_figure(trials)


@cache
def scenario_class(task: type[TrialTask]) -> type[TrialScenario]:
    """The scenario whose keys include the task's."""
    if task.name in OWN_REPORTS:
        return resolve_name(OWN_REPORTS[task.name])
    own = task.model_fields.keys() - TrialTask.model_fields
    for key in sorted(own & {*dir(TrialScenario), *TrialScenario.model_fields}):
        raise PluginError(
            f"The task {task.name!r} has a key {key!r}, as all scenarios do. Rename it."
        )
    about = {"name": task.name, "__module__": __name__, "__doc__": task.__doc__}
    return type(task.__name__, (task, TrialScenario), about)


def _blank(task: type[TrialTask]) -> TrialScenario:
    return object.__new__(scenario_class(task))


class TrialMeter:
    """The tables of finished trials. Practice gets one of its own."""

    def __init__(self, scenario: TrialScenario, world: TrialWorld) -> None:
        self._scenario, self._world = scenario, world
        self._held = [0] * len(world.state)
        self._latest: tuple[int, dict[str, pd.DataFrame]] = (-1, {})

    def feed(self, block: Block) -> None:
        self._held = block["held"][-1].tolist()

    def metrics(self) -> list[dict[str, Any]]:
        done = self._world.state["trials_done"].clip(1).tolist()
        return [
            self._scenario.metrics_of(self._of(lane)["trials"]) | {"held_rate": held / done[lane]}
            for lane, held in enumerate(self._held)
        ]

    def tables(self) -> dict[str, pd.DataFrame]:
        if (done := int(self._world.state["trials_done"][0])) != self._latest[0]:
            self._latest = done, self._of(0)
        return self._latest[1]

    def _of(self, lane: int) -> dict[str, pd.DataFrame]:
        table, practice = self._world.table(lane), self._scenario.practice
        tables = {"trials": table[practice:].reset_index(drop=True)}
        return tables | ({"practice": table[:practice]} if practice else {})
