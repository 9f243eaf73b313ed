import sys
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from bgswitch.cli import options

MOST_ROWS = 40


def command(
    scenario: options.ScenarioName,
    vary: Annotated[
        list[str] | None, Option(metavar="KEY=A,B,C", help="A key and its values. Repeatable.")
    ] = None,
    seeds: Annotated[int, Option(metavar="N", help="Runs at each point, from --seed up.")] = 1,
    measures: Annotated[
        list[str] | None,
        Option("--measure", metavar="NAME", help="A measure to print and draw. Repeatable."),
    ] = None,
    selectors: options.SelectorNames = None,
    seed: options.Seed = None,
    settings: options.Settings = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    out: options.Out = None,
) -> None:
    """Vary keys over a grid and seeds. If it is stopped, run it again to resume."""
    from bgswitch.studies.journal import open_journal
    from bgswitch.studies.sweep import make_grid
    from bgswitch.studies.sweep.runner import run_grid, write_sweep
    from bgswitch.studies.workers import Workers

    workers = Workers(jobs, scheduler)
    grid = make_grid(scenario, vary or (), seeds, settings or (), selectors or (), seed)
    with open_journal(out, f"sweep-{Path(scenario).stem}", grid, workers) as journal:
        table = run_grid(grid, journal)
        shown = write_sweep(grid, table, journal, measures or ())
    if shown:
        means = table.groupby(list(grid.keys) or "seed", sort=False)[shown].mean().reset_index()
        print(means.to_string(index=False, max_rows=MOST_ROWS, na_rep="–", float_format=_short))
    print(f"{len(table)} runs. Saved in {journal.folder}")
    if errors := [error for error in table["error"] if error]:
        print(f"bgswitch: {len(errors)} runs failed. The first: {errors[0]}", file=sys.stderr)
        raise Exit(1)


def _short(value: float) -> str:
    return f"{value:.4g}"
