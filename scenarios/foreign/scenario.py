"""What is stored of a run in another's environment, and its measures and figure."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, NoReturn, Self

import numpy as np
from pydantic import Field, model_validator

from bgswitch.analysis.bout_meter import BoutMeter, require_channel_names
from bgswitch.common import palette
from bgswitch.common.errors import InputError
from bgswitch.common.jit import Array
from bgswitch.common.parameters import chosen, option
from bgswitch.scenarios.scenario import Recording, Scenario

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FIGURE_ROWS = 6000


class ForeignScenario(Scenario):
    """It records what `run_in` was given. The environment and the behaviours stay in Python."""

    view = "bgswitch.viewer.foreign_view:ForeignView"
    default_selector = "basal-ganglia-contrast"
    headlines = ("return", "steps", "switches_per_min", "reversals_per_min", "flickers_per_min")

    environment: Annotated[str, Field(max_length=200)] = option("", "the environment's name")
    dt: float = chosen(0.05, 1e-4, 1, "the time that one step of the environment stands for", "s")
    max_steps: int = chosen(100_000, 1, 100_000_000, "the episode is cut off after so many steps")
    behaviours: Annotated[tuple[str, ...], Field(min_length=1)] = Field(description="their names")

    @property
    def channels(self) -> tuple[str, ...]:
        return self.behaviours

    @property
    def colours(self) -> dict[str, str]:
        hues = [*palette.BEHAVIOUR.values(), *palette.spare(len(self.behaviours))]
        return dict(zip(self.behaviours, hues, strict=False))

    @property
    def longest(self) -> float:
        return self.max_steps * self.dt

    def make_world(self, seeds: Sequence[int]) -> NoReturn:
        raise InputError(
            "This scenario was made by run_in, and only the same Python program can run it again. "
            "`bgswitch replay` shows its run."
        )

    def make_meter(self, world: Any, agent: Any) -> "ForeignMeter":
        return ForeignMeter(world, self.behaviours)

    def figure(self, result: Recording) -> "Figure":
        from bgswitch.analysis.figures import literal, panels
        from bgswitch.analysis.timelines import draw_gates, draw_lines, draw_saliences, on_paper

        rows, colours = result.trace.thinned(FIGURE_ROWS), on_paper(self.colours)
        figure, (returns, saliences, gates) = panels(3, 1, (10, 2.1))
        so_far = np.interp(rows["time"], result.trace["time"], result.trace["reward"].cumsum())
        draw_lines(returns, rows["time"], {"so far": (so_far, palette.BLACK)}, "Return")
        draw_saliences(saliences, rows, colours)
        draw_gates(gates, rows, colours)
        figure.suptitle(
            literal(f"{self.title}: {self.selector.name}, seed {self.seed} (simulated)")
        )
        return figure

    @model_validator(mode="after")
    def _behaviours_are_distinct(self) -> Self:
        require_channel_names(self.behaviours)
        return self


class ForeignMeter(BoutMeter):
    def __init__(self, world: Any, behaviours: Sequence[str]) -> None:
        super().__init__(1, behaviours, world.dt)
        self._world, self._return = world, np.zeros(1)

    def feed(self, block: Mapping[str, Array]) -> None:
        super().feed(block)
        self._return = self._return + block["reward"].sum(axis=0)

    def columns(self) -> dict[str, Array]:
        ended = np.array([bool(self._world.terminated)])
        own = {"return": self._return, "steps": self._tallies["rows"], "terminated": ended}
        return own | super().columns()
