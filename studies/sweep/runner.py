"""Running a sweep, from wherever it had stopped."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bgswitch.common.errors import InputError
from bgswitch.common.output import write_json
from bgswitch.common.tables import write_csv
from bgswitch.scenarios import Scenario
from bgswitch.studies.journal import Journal, open_journal
from bgswitch.studies.sweep.grid import Grid
from bgswitch.studies.sweep.job import run_job
from bgswitch.studies.workers import Runner, Workers


def sweep(
    grid: Grid,
    folder: Path | str,
    workers: Workers | int | None = None,
    measures: Sequence[str] = (),
) -> pd.DataFrame:
    """Run what `folder` lacks, and return the table: the keys, `seed`, `error`, the measures.

    `measures` are those to draw. By default they are the scenario's main ones.
    """
    with open_journal(folder, "sweep", grid, workers) as journal:
        table = run_grid(grid, journal)
        write_sweep(grid, table, journal, measures)
    return table


def run_grid(grid: Grid, runner: Runner) -> pd.DataFrame:
    jobs: list[tuple[Scenario, range]] = []
    points: list[tuple[Any, ...]] = []
    for point, scenario in zip(grid.points, grid.scenarios, strict=True):
        for first in range(0, len(grid.seeds), scenario.lanes):
            jobs.append((scenario, grid.seeds[first : first + scenario.lanes]))
            points.append(tuple(str(v) if isinstance(v, list | tuple | dict) else v for v in point))
    tables = runner.map(run_job, jobs, "Sweeping")
    sizes = [len(seeds) for _, seeds in jobs]
    keys = pd.DataFrame(points, columns=list(grid.keys)).iloc[np.repeat(range(len(jobs)), sizes)]
    names = dict.fromkeys(name for table in tables for name in table if name not in grid.keys)
    columns = {
        name: [
            x for n, table in zip(sizes, tables, strict=True) for x in table.get(name, [None] * n)
        ]
        for name in names
    }
    return keys.reset_index(drop=True).assign(**columns)


def write_sweep(
    grid: Grid, table: pd.DataFrame, journal: Journal, measures: Sequence[str] = ()
) -> list[str]:
    """Write the folder's files, and return the measures that were drawn."""
    from bgswitch.analysis.figures import save
    from bgswitch.analysis.sweep_figure import main_measures, sweep_figure
    from bgswitch.scenarios.files import to_toml

    first = grid.scenarios[0]
    about = {"simulated": True, "keys": grid.keys, "points": len(grid.points), "runs": len(table)}
    with journal.writing() as staging:
        (staging / "scenario.toml").write_text(to_toml(first), encoding="utf-8")
        write_csv(table, staging / "results.csv")
        write_json(staging / "sweep.json", about | {"failed": (table.error != "").sum()})
    try:
        drawn = main_measures(table, grid.keys, first.headlines, measures)
    except InputError as error:
        option = f"--out {shlex.quote(str(journal.folder))}"
        raise InputError(f"{error} The runs are saved: with {option} they are reused.") from None
    with journal.writing(replace=["figure"]) as staging:
        save(sweep_figure(table, grid.keys, drawn), staging / "figure.png")
    return drawn
