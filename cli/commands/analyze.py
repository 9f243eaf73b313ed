import sys
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from bgswitch.cli.data_options import Files, read, with_data_options
from bgswitch.cli.options import Out

if TYPE_CHECKING:
    import pandas as pd

MAX_CONDITIONS = 60
MAX_FIGURES = 6


@with_data_options
def command(
    files: Files,
    layout: dict[str, Any],
    as_json: Annotated[
        bool, Option("--json", help="Print pooled counts and mean RTs (s) as JSON.")
    ] = False,
    out: Out = None,
) -> None:
    """Analyse choices and reaction times, people's or a robot's."""
    import pandas as pd
    import tomli_w

    from bgswitch.analysis.effects import conditions, effects, pooled
    from bgswitch.analysis.effects_figure import figures_of
    from bgswitch.analysis.figures import save
    from bgswitch.analysis.reading.screening import named
    from bgswitch.common.errors import require_range
    from bgswitch.common.output import new_folder, to_json, write_json, writing
    from bgswitch.common.tables import write_csv

    data, by = read(files, layout), layout.get("by", ())
    parts = conditions(data.trials, by)
    require_range("The number of conditions (see --where and --by)", len(parts), 1, MAX_CONDITIONS)
    rates = data.trials["repetition"].nunique() if "repetition" in data.trials else 1
    require_range("The number of --repetition rates", rates, 1, MAX_FIGURES)
    if len(names := list(parts)) > 1:
        print(
            f"{len(names)} conditions ({names[0]} to {names[-1]}) are analysed apart, and at most "
            f"{MAX_FIGURES} are drawn. The JSON pools them all: choose one with --where.",
            file=sys.stderr,
        )
    folder = new_folder(out, "analyze")
    with writing(folder) as staging:
        found, totals = effects(data.trials, by), pooled(data.trials)
        write_csv(data.trials, staging / "trials.csv")
        write_csv(data.rows, staging / "rows.csv")
        write_csv(pd.concat([data.flagged, found.left_out]), staging / "flagged.csv")
        (staging / "layout.toml").write_text(tomli_w.dumps(layout), encoding="utf-8")
        write_csv(found.participants, staging / "participants.csv")
        write_csv(found.group, staging / "group.csv")
        if by:
            write_csv(found.differences, staging / "differences.csv")
        for name, figure in islice(figures_of(found, parts), MAX_FIGURES):
            save(figure, staging / f"{name}.png", dpi=120)
        left_out = named("left out of a mean", found.left_out)
        write_json(staging / "summary.json", {"notes": data.notes + left_out, "pooled": totals})
    sys.stderr.writelines(f"{line}\n" for line in left_out)
    print(to_json(totals) if as_json else _overview(found.group) + _overview(found.differences))
    print(f"Results are in {folder}", file=sys.stderr if as_json else sys.stdout)


def _overview(table: "pd.DataFrame") -> str:
    from bgswitch.analysis.effects import DETAILS, in_usual_unit

    lines = []
    shown = table[~table["measure"].astype(str).str.fullmatch(DETAILS)]
    for condition, rows in shown.groupby("condition", sort=False):
        lines.append(f"\n{condition:<32}{'mean':>8}{'95% interval':>24}   participants")
        for row in rows.itertuples():
            name, scale, unit = in_usual_unit(row.measure)
            mean, low, high = (scale * value for value in (row.mean, row.ci_low, row.ci_high))
            digits = 2 if scale == 1 else 1
            interval = f"{low:.{digits}f} to {high:.{digits}f}" if low <= high else "–"
            lines.append(
                f"{f'{name} {row.level}':<32}{mean:8.{digits}f} {unit:<2}{interval:>21}   {row.n}"
            )
    return "\n".join([*lines, ""])
