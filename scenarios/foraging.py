"""The foraging scenarios."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, Self

import numpy as np
from pydantic import BeforeValidator, Field, InstanceOf, PlainSerializer, model_validator

from bgswitch.agent.behaviour import BEHAVIOURS, Behaviour
from bgswitch.agent.drives import Drives
from bgswitch.agent.forager import Forager
from bgswitch.agent.repertoire import behaviours_of
from bgswitch.analysis.bout_meter import require_channel_names
from bgswitch.analysis.foraging_meter import ForagingMeter
from bgswitch.analysis.stalls import Progress
from bgswitch.common import palette
from bgswitch.common.errors import suggestion
from bgswitch.common.jit import Array
from bgswitch.envs.foraging.resources import BUILT_IN
from bgswitch.envs.foraging.task import DT, TROUGH_RADIUS, ForagingTask
from bgswitch.envs.foraging.world import ForagingWorld
from bgswitch.scenarios.migration import filled
from bgswitch.scenarios.scenario import Change, Recording, Scenario
from bgswitch.selection import Selector

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FIGURE_ROWS = 6000
FORMAT_1 = {
    "body": "pybullet",
    "agent": {"ceiling": 0.7, "exponent": 1.0, "sated": 0.35, "selector_step": 0.001},
    "needs": {f"{need}_rate": 0.008 for need, _, _ in BUILT_IN.values()},
    "effort": {"moving": 0.0, "mouth": 0.0},
    "whims": {"length": 0.1, "length_spread": 0.0, "size_spread": 0.0},
}
ByName = Annotated[
    InstanceOf[Behaviour],
    BeforeValidator(lambda given: BEHAVIOURS[given] if isinstance(given, str) else given),
    PlainSerializer(lambda behaviour: behaviour.name),
]


class ForagingScenario(ForagingTask, Scenario):
    view = "bgswitch.viewer.foraging_view:ForagingView"
    default_selector = "basal-ganglia-contrast"
    headlines = (
        *("survival_s", "fate", "well_being", "stalled_share", "switches_per_min"),
        *("dithers_per_min", "flickers_per_min", "interruption_s", "false_alarms", "whims"),
        *("idle_share", "mean_speed"),
    )

    agent: Drives = Drives()
    behaviours: tuple[ByName, ...] = Field(
        default_factory=lambda: tuple(BEHAVIOURS.registered().values()),
        description="the names of further behaviours; by default, those that `--plugin` brings",
    )

    @classmethod
    def from_format_1(cls, table: dict[str, Any]) -> dict[str, Any]:
        return filled(table, FORMAT_1)

    @classmethod
    def stand_ins(cls, table: Mapping[str, Any]) -> list[Any]:
        names = table.get("behaviours")
        names = names if isinstance(names, list) else []
        return [Behaviour(name, _absent, _absent) for name in names if name not in BEHAVIOURS]

    @property
    def channels(self) -> tuple[str, ...]:
        return tuple(each.name for each in behaviours_of(self, self.behaviours))

    @property
    def colours(self) -> dict[str, str]:
        """Each channel's."""
        known = palette.BEHAVIOUR | {
            each.behaviour: each.colour for each in self.inventory.supplies
        }
        spare = (colour for colour in palette.spare(999) if colour not in known.values())
        return {name: known.get(name) or next(spare, palette.GREY) for name in self.channels}

    @property
    def longest(self) -> float:
        return self.duration

    @property
    def lanes(self) -> int:
        return 128 if self.body == "kinematic" else 1

    def make_world(self, seeds: Sequence[int]) -> ForagingWorld:
        return ForagingWorld(self, seeds)

    def make_agent(
        self, world: Any, selectors: Sequence[Selector], seeds: Sequence[int]
    ) -> Forager:
        return Forager(self, selectors, [self.agent] * len(seeds), seeds, self.behaviours)

    def make_meter(self, world: ForagingWorld, agent: Any) -> ForagingMeter:
        sizes = world.inventory, self.steps, self.predator.stay, Progress.of(self.robot)
        return ForagingMeter(len(world.state), self.channels, DT, *sizes)

    def cut_at(self, time: float) -> Self:
        # A shorter duration would move half time, when `later_intake` begins.
        swaps = any(each.later_intake is not None for each in self.resources)
        return self if swaps else self.but(duration=time)

    def placing_fault(self, change: Change) -> str:
        things = ["predator", *(each.name for each in self.inventory.supplies)]
        if change.place not in things:
            return f"is not possible. {suggestion(str(change.place), things).rstrip('.')}"
        return self.arena.fault(change.position, 0 if change.place == "predator" else TROUGH_RADIUS)

    def troughs_at(self, time: float) -> Array:
        """Every trough's place, in the order of the resources."""
        inventory = self.inventory
        troughs = np.array([at for each in inventory.supplies for at in each.at])
        for change in self.changes:
            if change.place in inventory.first_troughs and change.at <= time:
                troughs[inventory.first_troughs[change.place]] = change.position
        return troughs

    def figure(self, result: Recording) -> "Figure":
        from bgswitch.analysis.foraging_figure import Floor, foraging_figure

        arena, owners = self.arena, self.inventory.owners
        floor = Floor(
            (arena.width, arena.depth),
            [(pillar.at, pillar.radius) for pillar in arena.obstacles],
            list(zip(owners, self.troughs_at(self.duration), strict=True)),
            TROUGH_RADIUS,
        )
        needs = {need.name: need.colour for need in self.inventory.needs}
        title = f"{self.title or 'Foraging'}: {self.selector.name}, seed {self.seed} (simulated)"
        rows = result.trace.thinned(FIGURE_ROWS)
        return foraging_figure(rows, self.colours, needs, floor, result.metrics, title)

    @model_validator(mode="after")
    def _behaviours_are_distinct(self) -> Self:
        require_channel_names([each.name for each in self.behaviours])
        require_channel_names(self.channels)
        return self


def _absent(seen: Any) -> float:
    raise LookupError("its file is not loaded; give it with --plugin")
