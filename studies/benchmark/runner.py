"""Running the benchmark, and saving it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import pandas as pd

from bgswitch.common.errors import PluginError
from bgswitch.common.jit import Array
from bgswitch.common.tables import write_csv
from bgswitch.selection import Selector
from bgswitch.studies.benchmark.entrants import Entrant
from bgswitch.studies.benchmark.entry import Entry, enter
from bgswitch.studies.benchmark.handicaps import HANDICAPS, well_being_lost
from bgswitch.studies.benchmark.plan import FULL, QUICK, Effort, Plan, make_plan
from bgswitch.studies.benchmark.scores import all_parameters, scores_table
from bgswitch.studies.benchmark.tuning import Tuning, tune_for_all
from bgswitch.studies.workers import Runner, Workers, as_workers


@dataclass(frozen=True)
class Benchmark:
    plan: Plan
    entries: list[Entry]
    handicaps: dict[str, dict[str, Array]]
    """The well-being that each handicap costs in each scenario, as (arenas, seeds)."""
    faults: list[str]
    """A message for each plug-in that failed."""
    misfits: list[str]
    """Why each selector that does not fit the scenarios was left out."""

    @cached_property
    def scores(self) -> pd.DataFrame:
        return scores_table(self.plan, self.entries, self.handicaps)

    def write_files(self, folder: Path) -> None:
        from bgswitch.analysis.figures import save
        from bgswitch.analysis.report import write_report
        from bgswitch.studies.benchmark.demands_figure import demands_figure
        from bgswitch.studies.benchmark.report import sections

        write_csv(self.scores, folder / "scores.csv")
        write_csv(all_parameters(self.plan, self.entries), folder / "parameters.csv")
        if self.entries:
            save(demands_figure(self.plan, self.entries), folder / "figure.png", dpi=110)
        parts = sections(self.plan, self.entries, self.handicaps, [*self.faults, *self.misfits])
        write_report(folder / "report.html", "Selector benchmark", parts)


def benchmark(
    selectors: Sequence[str | Selector] = (),
    quick: bool = False,
    settings: Mapping[str, Any] | Iterable[str] = (),
    seed: int = 0,
    workers: Workers | int | None = None,
    effort: Effort | None = None,
    scenarios: Sequence[str | Path] = (),
) -> Benchmark:
    """Tune and score `selectors` (by default, all that are built in or installed)."""
    plan = make_plan(effort or (QUICK if quick else FULL), selectors, settings, seed, scenarios)
    return carry_out(plan, as_workers(workers))


def carry_out(plan: Plan, runner: Runner) -> Benchmark:
    entrants = [each for each in plan.entrants if not plan.misfit(each)]
    tunings = tunings_of(plan, entrants, runner)
    jobs = [
        (plan, *pair) for pair in zip(entrants, tunings, strict=True) if isinstance(pair[1], list)
    ]
    outcomes = runner.map(partial(_or_fault, enter), jobs, "Scoring")
    losses = runner.map(well_being_lost, [(plan, n) for n in range(len(HANDICAPS))], "Handicaps")
    faults = [str(each) for each in (*tunings, *outcomes) if isinstance(each, PluginError)]
    return Benchmark(
        plan,
        [outcome for outcome in outcomes if isinstance(outcome, Entry)],
        {handicap.label: lost for handicap, lost in zip(HANDICAPS, losses, strict=True)},
        list(dict.fromkeys(faults)),
        list(filter(None, map(plan.misfit, plan.entrants))),
    )


def tunings_of(
    plan: Plan, entrants: Sequence[Entrant], runner: Runner
) -> list[list[Tuning] | PluginError]:
    """Each entrant's independent tunings, or its fault."""
    count = plan.effort.tunings
    jobs = [(plan, entrant, number) for entrant in entrants for number in range(count)]
    found = runner.map(partial(_or_fault, tune_for_all), jobs, "Tuning")
    groups = [found[first : first + count] for first in range(0, len(found), count)]
    return [next((x for x in group if isinstance(x, PluginError)), group) for group in groups]


def _or_fault(work: Callable[..., Any], job: tuple[Any, ...]) -> Any:
    """A faulty plug-in gives its error as a value, so that the other entrants are kept."""
    try:
        return work(*job)
    except PluginError as error:
        return error
