"""What every scenario has, and what the loop asks of a task."""

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Protocol, Self

from pydantic import Field, InstanceOf, field_serializer, field_validator, model_validator

from bgswitch.common.errors import InputError
from bgswitch.common.jit import Array
from bgswitch.common.noise import MAX_SEED
from bgswitch.common.output import FORMAT
from bgswitch.common.parameters import Parameters, chosen, option
from bgswitch.common.saved_fit import SavedFit
from bgswitch.scenarios.trace import RunTrace
from bgswitch.selection import Selector, Switch, make_selector
from bgswitch.selection.registry import selector_table

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

MAX_CHANGES = 100_000
Block = dict[str, Array]
"""A stretch of trace: each value is (rows, batch, …), and `time` is each row's end."""


class World(Protocol):
    """A batch of episodes. Arrays in `recorded` are (batch, …) and are updated in place.

    The trace gets one row of them every `steps_per_row` steps; a structured array gives it a
    column for each field.
    """

    dt: float
    steps_per_row: int
    observation: Any
    finished: bool

    @property
    def reward(self) -> Array: ...
    @property
    def recorded(self) -> dict[str, Array]: ...
    def step(self, action: Any) -> None: ...
    def close(self) -> None: ...


class Agent(Protocol):
    """`recorded` is as a world's, and holds at least `salience` and `gate`."""

    switch: Switch
    recorded: dict[str, Array]

    def act(self, observation: Any) -> Any: ...
    def learn(self, reward: Array) -> None:
        """Hear each lane's reward for the last step, or NaN. Called only if the selector learns."""


class Meter(Protocol):
    """Measures a run as it goes. `tables` are saved as CSV files, and may be asked for midway."""

    def feed(self, block: Block) -> None: ...
    def metrics(self) -> list[dict[str, Any]]:
        """Flat numbers and words, for each lane."""

    def tables(self) -> "dict[str, pd.DataFrame]": ...


class Recording(Protocol):
    """What a figure is drawn from."""

    @property
    def metrics(self) -> Mapping[str, Any]: ...
    @property
    def tables(self) -> "Mapping[str, pd.DataFrame]": ...
    @property
    def trace(self) -> RunTrace: ...


class Change(Parameters):
    """Something done by hand in the middle of a run."""

    at: float = chosen(0.0, 0, 1e9, "when", "s")
    selector: dict[str, float] = Field({}, description="new values of the selector's parameters")
    place: str | None = option(None, "what to put down: `predator`, or a resource's name")
    position: tuple[float, float] = option((0.0, 0.0), "where to put it")

    @model_validator(mode="after")
    def _does_something(self) -> Self:
        if not self.place and "position" in self.model_fields_set:
            raise ValueError("there is a position, but no `place` to say what goes there.")
        if not self.place and not self.selector:
            raise ValueError("it changes nothing. Give it a `selector` or a `place`.")
        return self


class Scenario(Parameters):
    view: ClassVar[str]
    """The dashboard that draws it, as "module:Class"."""
    headlines: ClassVar[tuple[str, ...]] = ()
    """The measures to print and to plot. With none, all are."""
    default_selector: ClassVar[str] = "basal-ganglia"
    """For a scenario that names none."""

    format: int = Field(FORMAT, ge=1, le=FORMAT, description="the file format's version")
    task: str = option("foraging", "foraging, or a reaction-time task")
    title: Annotated[str, Field(max_length=200)] = option("", "shown on the video and the figure")
    seed: int = Field(0, ge=0, le=MAX_SEED, description="the seed of everything random")
    selector: InstanceOf[Selector] = Field(
        description="a table with the selector's `name` and any of its parameters"
    )
    changes: Annotated[tuple[Change, ...], Field(max_length=MAX_CHANGES)] = option(
        (), "what was done by hand, in order of time"
    )

    @classmethod
    def from_format_1(cls, table: dict[str, Any]) -> dict[str, Any]:
        """A file of format 1, with the settings that it ran with in today's keys."""
        return table

    @classmethod
    def stand_ins(cls, table: Mapping[str, Any]) -> list[Any]:
        """Parts in place of the plug-ins that a stored scenario names, so that its run opens."""
        return []

    @classmethod
    def with_fit(
        cls, table: dict[str, Any], fit: SavedFit, settings: Mapping[str, Any]
    ) -> dict[str, Any]:
        """A file's keys, with what a fit brings beside its selector. `settings` come after."""
        return table

    def require_effect(self, keys: Collection[str]) -> None:
        """Refuse any of these keys, which the user has just set, that can change nothing."""
        if "selector.selected_at" in keys and not self.selector.graded_gates:
            raise InputError(
                f"selector.selected_at does nothing for {self.selector.name}, whose gates are "
                "either shut or fully open."
            )

    def but(self, **changes: Any) -> Self:
        values = dict(self)
        if "seed" not in self.model_fields_set:
            del values["seed"]  # so that `run` still knows to draw one
        return self.parse(values | changes)

    @property
    def channels(self) -> tuple[str, ...]:
        """The names of the selector's channels."""
        return ()

    @property
    def longest(self) -> float:
        """The most simulated time that a run can take, in seconds."""
        raise NotImplementedError

    @property
    def lanes(self) -> int:
        """How many seeds are best run as one batch, each giving just what it gives alone."""
        return 1

    def make_world(self, seeds: Sequence[int]) -> World:
        raise NotImplementedError

    def make_agent(self, world: Any, selectors: Sequence[Selector], seeds: Sequence[int]) -> Agent:
        raise NotImplementedError

    def make_meter(self, world: Any, agent: Any) -> Meter:
        raise NotImplementedError

    def figure(self, result: Recording) -> "Figure":
        raise NotImplementedError

    def cut_at(self, time: float) -> Self:
        """The scenario that ends where a run was stopped by hand, if a key can say so."""
        return self

    def placing_fault(self, change: Change) -> str:
        """Why this change cannot put its thing down; empty if it can."""
        return "is possible only in foraging"

    def selector_at(self, time: float) -> Selector:
        """The selector with the changes made before `time`."""
        values: dict[str, float] = {}
        for change in self.changes:
            values |= change.selector if change.at < time else {}
        return self.selector.but(**values) if values else self.selector

    @model_validator(mode="before")
    @classmethod
    def _with_a_selector(cls, given: Any) -> Any:
        if isinstance(given, dict) and "selector" not in given:
            return given | {"selector": make_selector(cls.default_selector)}
        return given

    @field_serializer("selector")
    def _selector_as_table(self, selector: Selector) -> dict[str, Any]:
        return selector_table(selector)

    @field_validator("changes")
    @classmethod
    def _in_order(cls, changes: tuple[Change, ...]) -> tuple[Change, ...]:
        return tuple(sorted(changes, key=lambda change: change.at))

    @model_validator(mode="after")
    def _changes_are_possible(self) -> Self:
        for number, change in enumerate(self.changes, 1):
            if change.at >= self.longest:
                raise ValueError(
                    f"changes[{number}].at is {change.at:g} s, "
                    f"but the run ends by {self.longest:g} s."
                )
            values: Mapping[str, Any] = {**dict(self.selector), **change.selector}
            self.selector.parse(values, f"changes[{number}].selector.")
            if change.place and (fault := self.placing_fault(change)):
                where = f"{change.place} at {list(change.position)}"
                raise ValueError(f"changes[{number}]: placing {where} {fault}.")
        return self
