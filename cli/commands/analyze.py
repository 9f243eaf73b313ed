import sys
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from bgswitch.cli.data_options import Files, read, with_data_options
from bgswitch.cli.options import Out

if TYPE_CHECKING:
    import pandas as pd

MAX_CONDITIONS = 60
MAX_FIGURES = 6
SHOWN = ("rt", "error_rate", "congruency_effect", "interference", "facilitation", "sequence_effect")


@with_data_options
def command(
    files: Files,
    layout: dict[str, Any],
    as_json: Annotated[
        bool, Option("--json", help="Print pooled counts and mean RTs (s) as JSON.")
    ] = False,
    out: Out = None,
) -> None:
    """Analyse Stroop or flanker reaction times, people's or a robot's."""
    from bgswitch.analysis.effects import conditions, effects, pooled
    from bgswitch.analysis.effects_figure import effects_figure
    from bgswitch.analysis.figures import save
    from bgswitch.common.errors import require_range
    from bgswitch.common.output import new_folder, to_json, write_json, writing
    from bgswitch.common.tables import write_csv

    data = read(files, layout)
    names = list(conditions(data.trials))
    require_range("The number of tasks times SOAs (see --where)", len(names), 1, MAX_CONDITIONS)
    rates = data.trials["repetition"].nunique() if "repetition" in data.trials else 1
    require_range("The number of --repetition rates", rates, 1, MAX_FIGURES)
    if len(names) > 1:
        print(
            f"{len(names)} conditions ({names[0]} to {names[-1]}) are analysed apart, and at most "
            f"{MAX_FIGURES} are drawn. The JSON pools them all: choose one with --where.",
            file=sys.stderr,
        )
    folder = new_folder(out, "analyze")
    with writing(folder) as staging:
        found, totals = effects(data.trials), pooled(data.trials)
        write_csv(data.trials, staging / "trials.csv")
        write_csv(found.participants, staging / "participants.csv")
        write_csv(found.group, staging / "group.csv")
        for number, name in enumerate(names[:MAX_FIGURES], 1):
            file = f"figure-{number}.png" if name else "figure.png"
            save(effects_figure(found, name), staging / file, dpi=120)
        write_json(staging / "summary.json", {"notes": data.notes, "pooled": totals})
    print(to_json(totals) if as_json else _overview(found.group))
    print(f"Results are in {folder}", file=sys.stderr if as_json else sys.stdout)


def _overview(group: "pd.DataFrame") -> str:
    lines = []
    for condition, rows in group[group["measure"].isin(SHOWN)].groupby("condition", sort=False):
        lines.append(f"\n{condition:<32}{'mean':>8}{'95% interval':>24}   participants")
        for row in rows.itertuples():
            scale, unit = (100, "%") if row.measure == "error_rate" else (1000, "ms")
            mean, low, high = (scale * value for value in (row.mean, row.ci_low, row.ci_high))
            name = f"{row.measure.replace('_', ' ')} {row.level}"
            interval = f"{low:.1f} to {high:.1f}" if low <= high else "–"
            lines.append(f"{name:<32}{mean:8.1f} {unit:<2}{interval:>21}   {row.n}")
    return "\n".join(lines)
