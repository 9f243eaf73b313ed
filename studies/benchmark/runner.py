"""Running the benchmark, and saving it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from bgswitch.common.errors import require_range
from bgswitch.common.tables import write_csv
from bgswitch.scenarios.files import parse_settings
from bgswitch.selection import Selector, find_selector, selector_names
from bgswitch.studies.benchmark.entry import Entry, enter
from bgswitch.studies.benchmark.plan import FULL, QUICK, Effort, Plan, make_entrants, make_plan
from bgswitch.studies.benchmark.scores import parameters_table, scores_table
from bgswitch.studies.workers import Workers

MAX_SEED = 10**9
MAX_SELECTORS = 64


@dataclass(frozen=True)
class Benchmark:
    plan: Plan
    entries: list[Entry]
    faults: list[str]
    """A message for each plug-in that failed."""

    @cached_property
    def scores(self) -> pd.DataFrame:
        return scores_table(self.entries)

    def write_files(self, folder: Path) -> None:
        from bgswitch.analysis.figures import save
        from bgswitch.analysis.report import write_report
        from bgswitch.studies.benchmark.figures import trade_off
        from bgswitch.studies.benchmark.report import sections

        write_csv(self.scores, folder / "scores.csv")
        write_csv(parameters_table(self.entries), folder / "parameters.csv")
        if self.entries:
            save(trade_off(self.entries), folder / "figure.png", dpi=110)
        write_report(
            folder / "report.html",
            "Selector benchmark",
            sections(self.plan, self.entries, self.faults),
        )


def benchmark(
    selectors: Sequence[str | Selector] = (),
    quick: bool = False,
    settings: Mapping[str, Any] | Iterable[str] = (),
    seed: int = 0,
    workers: Workers | None = None,
    effort: Effort | None = None,
) -> Benchmark:
    """Tune and score `selectors` (by default, all that are built in or installed)."""
    require_range("seed", seed, 0, MAX_SEED)
    require_range("The number of selectors", len(selectors), 0, MAX_SELECTORS)
    found = [find_selector(each) for each in selectors or selector_names()]
    changes = parse_settings(settings)
    entrants = make_entrants(found, changes)
    plan = make_plan(effort or (QUICK if quick else FULL), changes, seed)
    outcomes = (workers or Workers()).map(
        enter, [(plan, each) for each in entrants], "Benchmarking"
    )
    entries = [outcome for outcome in outcomes if isinstance(outcome, Entry)]
    return Benchmark(plan, entries, [str(each) for each in outcomes if not isinstance(each, Entry)])
