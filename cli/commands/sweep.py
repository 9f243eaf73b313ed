import sys
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from bgswitch.cli import options


def command(
    scenario: options.ScenarioName,
    vary: Annotated[
        list[str] | None, Option(metavar="KEY=A,B,C", help="A key and its values. Repeatable.")
    ] = None,
    seeds: Annotated[int, Option(metavar="N", help="Runs at each point, from --seed up.")] = 1,
    selectors: options.SelectorNames = None,
    seed: options.Seed = None,
    settings: options.Settings = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    out: options.Out = None,
) -> None:
    """Vary keys over a grid and seeds. If it is stopped, the same command goes on."""
    from bgswitch.common.output import RUNS
    from bgswitch.studies.sweep import make_grid, sweep
    from bgswitch.studies.workers import Workers

    workers = Workers(jobs, scheduler)
    grid = make_grid(scenario, vary or (), seeds, settings or (), selectors or (), seed)
    folder = out or RUNS / f"sweep-{Path(scenario).stem}-{grid.fingerprint()[:10]}"
    table = sweep(grid, folder, workers)
    print(f"{len(table)} runs. Saved in {folder}")
    if errors := [error for error in table["error"] if error]:
        print(f"bgswitch: {len(errors)} runs failed. The first: {errors[0]}", file=sys.stderr)
        raise Exit(1)
