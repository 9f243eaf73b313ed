from typing import Annotated

from typer import Option

from bgswitch.cli import options
from bgswitch.cli.show import print_table
from bgswitch.common.errors import InputError


def command(
    selectors: options.SelectorNames = None,
    scenarios: Annotated[
        list[str] | None,
        Option(
            "--scenario",
            metavar="FILE",
            help="A foraging scenario, in place of the nine. Repeatable.",
        ),
    ] = None,
    quick: options.QuickTuning = False,
    settings: options.Settings = None,
    seed: options.Seed = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    out: options.Out = None,
) -> None:
    """Tune selectors with equal effort, and rank them. If stopped, run it again to resume."""
    from bgswitch.studies.benchmark.plan import FULL, QUICK, make_plan
    from bgswitch.studies.benchmark.report import scorecard
    from bgswitch.studies.benchmark.runner import carry_out
    from bgswitch.studies.journal import open_journal
    from bgswitch.studies.workers import Workers

    workers, effort = Workers(jobs, scheduler), QUICK if quick else FULL
    plan = make_plan(effort, selectors or (), settings or (), seed or 0, scenarios or ())
    if all(misfits := [plan.misfit(entrant) for entrant in plan.entrants]):
        raise InputError(misfits[0])
    with open_journal(out, "benchmark", plan, workers) as journal:
        done = carry_out(plan, journal)
        with journal.writing() as staging:
            done.write_files(staging)
    if done.entries:
        card = scorecard(done.entries).iloc[:, :4]
        print_table([card.columns, *card.to_numpy()])
    for reason in done.misfits:
        print(f"Left out: {reason}")
    print(f"Saved in {journal.folder}")
    if done.faults:
        raise InputError(" ".join([*done.faults, "The other selectors' results are saved."]))
