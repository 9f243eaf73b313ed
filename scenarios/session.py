"""One robot's run, with its trace kept."""

import math

from bgswitch.common.noise import seed_or_fresh
from bgswitch.common.progress import progress
from bgswitch.scenarios.files import with_selector
from bgswitch.scenarios.loop import Loop
from bgswitch.scenarios.result import Result
from bgswitch.scenarios.scenario import Agent, Change, Scenario, World
from bgswitch.scenarios.trace import RunTrace
from bgswitch.selection import Selector


class Session:
    """A run that can be advanced bit by bit, and changed on the way."""

    def __init__(
        self, scenario: Scenario, world: World | None = None, agent: Agent | None = None
    ) -> None:
        self.scenario = scenario.but(seed=scenario.seed)
        self.loop = Loop(scenario, [scenario.seed], signals=True, world=world, agent=agent)
        self.trace = RunTrace(scenario.channels)

    @property
    def finished(self) -> bool:
        return self.loop.world.finished

    def advance(self, rows: int | None = None) -> None:
        for block in self.loop.blocks(rows):
            self.trace.append(block)

    def change(self, **what: object) -> None:
        """Make a `Change` now, and add it to the scenario, so that running that repeats it."""
        change = Change.parse({"at": self.loop.time, **what})
        self.scenario = self.scenario.but(changes=(*self.scenario.changes, change))
        self.loop.apply(change)

    def result(self) -> Result:
        meter = self.loop.meter
        scenario, time = self.scenario, self.loop.time
        if not self.finished:
            made = [change for change in scenario.changes if change.at < time]
            scenario = scenario.but(changes=made).cut_at(time)
        return Result(scenario, meter.metrics()[0], meter.tables(), self.trace)

    def close(self) -> None:
        self.loop.world.close()


def run(
    scenario: Scenario,
    seed: int | None = None,
    selector: str | Selector | None = None,
    label: str = "",
) -> Result:
    """Run to the end. `seed` and `selector` replace the scenario's; `label` shows progress.

    A name, or anything else that `--selector` takes, acts as that option does. An object is used
    just as it is.

    If neither gives a seed, a fresh one is drawn, and kept as `result.scenario.seed`.
    """
    if seed is None and "seed" not in scenario.model_fields_set:
        seed = seed_or_fresh(None)
    if isinstance(selector, str):
        scenario, selector = with_selector(scenario, selector), None
    given = {"seed": seed, "selector": selector}
    session = Session(
        scenario.but(**{key: value for key, value in given.items() if value is not None})
    )
    try:
        rows = session.loop.block_rows
        for _ in progress(range(math.ceil(scenario.longest / session.loop.row_dt / rows)), label):
            session.advance(rows)
        session.advance()
        return session.result()
    finally:
        session.close()
