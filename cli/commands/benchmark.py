from typing import Annotated

from typer import Option

from bgswitch.cli import options
from bgswitch.cli.show import print_table
from bgswitch.common.errors import InputError


def command(
    selectors: options.SelectorNames = None,
    quick: Annotated[bool, Option("--quick", help="A first look, with little tuning.")] = False,
    settings: options.Settings = None,
    seed: options.Seed = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    out: options.Out = None,
) -> None:
    """Tune selectors with equal effort, and compare them with and without a body."""
    from bgswitch.common.output import new_folder, writing
    from bgswitch.studies.benchmark import benchmark
    from bgswitch.studies.benchmark.report import scorecard
    from bgswitch.studies.workers import Workers

    workers = Workers(jobs, scheduler)
    folder = new_folder(out, "benchmark")
    with writing(folder) as staging:
        done = benchmark(selectors or (), quick, settings or (), seed or 0, workers)
        done.write_files(staging)
    if done.entries:
        card = scorecard(done.entries).iloc[:, :3]
        print_table([card.columns, *card.to_numpy()])
    print(f"Saved in {folder}")
    if done.faults:
        raise InputError(" ".join([*done.faults, "The other selectors' results are saved."]))
