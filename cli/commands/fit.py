import sys
from dataclasses import replace
from typing import Annotated, Any

from typer import Exit, Option

from bgswitch.cli.data_options import Files, read, with_data_options
from bgswitch.cli.options import Jobs, Out, Scheduler, Seed, SelectorNames

MODEL_HELP = "cm-linear, eb-linear, cm-network, eb-network, mixture, or a selector. Repeatable."
FRONT_END_HELP = (
    "What feeds the selectors. Default: dmc (flanker, Simon), model-1 (Stroop), or direct."
)
SET_HELP = "Fix a parameter, or with KEY=LOW..HIGH search that range. Repeatable."
VARY_HELP = "Let a parameter differ between the levels of --by, or of one COL. Repeatable."
COST_HELP = "likelihood, dmcfun, lee or means. Default: lee for --model, dmcfun for --group."
Many = list[str] | None


@with_data_options
def command(
    files: Files,
    layout: dict[str, Any],
    models: Annotated[Many, Option("--model", metavar="NAME", help=MODEL_HELP)] = None,
    selectors: SelectorNames = None,
    front_end: Annotated[str | None, Option(metavar="NAME", help=FRONT_END_HELP)] = None,
    settings: Annotated[Many, Option("--set", metavar="KEY=VALUE", help=SET_HELP)] = None,
    vary: Annotated[Many, Option(metavar="KEY[:COL]", help=VARY_HELP)] = None,
    group: Annotated[bool, Option("--group", help="Fit the group's averaged quantiles.")] = False,
    cost: Annotated[str | None, Option(metavar="NAME", help=COST_HELP)] = None,
    colours: Annotated[
        int | None, Option(metavar="N", help="The number of responses, if the file does not say.")
    ] = None,
    draws: Annotated[int, Option(metavar="N", help="The mixture's draws in each chain.")] = 300,
    quick: Annotated[bool, Option("--quick", help="A rougher fit, from fewer trials.")] = False,
    seed: Seed = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    out: Out = None,
) -> None:
    """Fit models to choices and reaction times. If it is stopped, run it again to resume."""
    from bgswitch.studies.fit.call import make_request
    from bgswitch.studies.journal import open_journal
    from bgswitch.studies.workers import Workers

    options: dict[str, Any] = {
        "front_end": front_end,
        "group": group,
        "cost": cost,
        "colours": colours,
    }
    options |= {"draws": draws, "quick": quick, "vary": vary or (), **layout}
    request = make_request(selectors or (), models or (), settings or (), seed or 0, **options)
    workers, data = Workers(jobs, scheduler), read(files, layout)
    comparisons = request.comparisons(data.trials)
    work = request, [each.plans for each in comparisons], data.trials
    with open_journal(out, "fit", work, workers) as journal:
        fit = request.run(data, comparisons, journal)
        print("", fit.summary, "", sep="\n", flush=True)
        with journal.writing() as staging:
            about = {"files": [file.name for file in files], **fit.about}
            replace(fit, about=about).write_into(staging)
    print(f"Results are in {journal.folder}")
    for part in fit.parts:
        if part.failure:
            print(f"bgswitch: {part.failure}", file=sys.stderr)
            raise Exit(1)
