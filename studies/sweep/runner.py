"""Running a sweep, from wherever it had stopped."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from bgswitch.common.output import write_json
from bgswitch.common.tables import write_csv
from bgswitch.scenarios import Scenario
from bgswitch.studies.sweep.grid import Grid
from bgswitch.studies.sweep.job import run_job
from bgswitch.studies.sweep.journal import open_journal
from bgswitch.studies.workers import Workers


def sweep(grid: Grid, folder: Path | str, workers: Workers | None = None) -> pd.DataFrame:
    """Run what `folder` lacks, and return the table: the keys, `seed`, `error`, the measures."""
    folder, fingerprint = Path(folder), grid.fingerprint()
    jobs: list[tuple[Scenario, range]] = []
    points: list[tuple[Any, ...]] = []
    for point, scenario in zip(grid.points, grid.scenarios, strict=True):
        for first in range(0, len(grid.seeds), scenario.lanes):
            jobs.append((scenario, grid.seeds[first : first + scenario.lanes]))
            points.append(tuple(str(v) if isinstance(v, list | tuple | dict) else v for v in point))
    with open_journal(folder, fingerprint) as journal:
        left = sorted(set(range(len(jobs))) - journal.done())
        for index, rows in (workers or Workers()).as_finished(
            run_job, [jobs[n] for n in left], "Sweeping"
        ):
            journal.add(left[index], rows)
        columns: dict[str, list[Any]] = {}
        for point, rows in zip(points, journal.jobs(), strict=True):
            for row in rows:
                _append(columns, {**row, **dict(zip(grid.keys, point, strict=True))})
        first_columns = [*grid.keys, "seed", "error"]
        table = pd.DataFrame(columns)
        table = table[first_columns + [name for name in table if name not in first_columns]]
        _finish(grid, table, folder)
    return table


def _append(columns: dict[str, list[Any]], row: dict[str, Any]) -> None:
    """Columns take a fraction of the memory of a million dicts."""
    length = len(columns.get("seed", ()))
    for name in [name for name in row if name not in columns]:
        columns[name] = [None] * length
    for name, values in columns.items():
        values.append(row.get(name))


def _finish(grid: Grid, table: pd.DataFrame, folder: Path) -> None:
    from bgswitch.analysis.figures import save
    from bgswitch.analysis.sweep_figure import sweep_figure
    from bgswitch.scenarios.files import to_toml

    first = grid.scenarios[0]
    about = {"simulated": True, "keys": grid.keys, "points": len(grid.points), "runs": len(table)}
    files: dict[str, Callable[[Path], Any]] = {
        "scenario.toml": lambda path: path.write_text(to_toml(first), encoding="utf-8"),
        "figure.png": lambda path: save(sweep_figure(table, grid.keys, first.headlines), path),
        "results.csv": lambda path: write_csv(table, path),
        "sweep.json": lambda path: write_json(path, about | {"failed": (table.error != "").sum()}),
    }
    for name, write in files.items():
        if not (folder / name).exists():
            write(folder / "unfinished.part")
            (folder / "unfinished.part").replace(folder / name)
