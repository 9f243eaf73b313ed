"""Finds the claims, runs them, and writes the table and the report."""

import pkgutil
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import pandas as pd

from bgswitch.analysis.report import Section, png, write_report
from bgswitch.common.errors import install_hint, unknown
from bgswitch.common.output import writing
from bgswitch.common.tables import write_csv
from bgswitch.studies.reproduce import claims
from bgswitch.studies.reproduce.claim import Claim
from bgswitch.studies.workers import Workers

REPRODUCED, DIFFERS, NOT_RUN = "reproduced", "differs", "not run"


@dataclass(frozen=True)
class Result:
    verdict: str
    measured: str
    pictures: Sequence[bytes] = ()
    tables: Sequence[pd.DataFrame] = ()


def all_claims() -> dict[str, Claim]:
    modules = [
        import_module(f"{claims.__name__}.{module.name}")
        for module in pkgutil.iter_modules(claims.__path__)
    ]
    found = [item for module in modules for item in vars(module).values()]
    return {item.name: item for item in found if isinstance(item, Claim)}


def find_claims(wanted: Sequence[str] = ()) -> list[Claim]:
    """Claims by name, or by a name's first words: `model-2` stands for all of Model 2's."""
    known, chosen = all_claims(), {}
    for word in wanted:
        stem = word.casefold()
        names = [stem] if stem in known else [name for name in known if name.startswith(stem + "-")]
        if not names:
            raise unknown("claim", word, known)
        chosen.update({name: known[name] for name in names})
    return list((chosen or known).values())


def judge(name: str) -> Result:
    claim = all_claims()[name]
    if claim.extra and not find_spec(claim.extra[1]):
        remedy = install_hint(claim.extra[0])
        return Result(NOT_RUN, f"This claim needs {claim.extra[1]}. {remedy}")
    found = claim.measure()
    verdict = REPRODUCED if found.holds else DIFFERS
    return Result(verdict, found.measured, [png(found.figure)], found.tables)


def reproduce(chosen: Sequence[Claim], folder: Path, workers: Workers) -> pd.DataFrame:
    """Write `claims.csv`, `report.html` and each claim's figure, and return the table."""
    with writing(folder) as place:
        names = [claim.name for claim in sorted(chosen, key=lambda claim: -claim.seconds)]
        results = dict(zip(names, workers.map(judge, names, "Claims"), strict=True))
        pairs = [(claim, results[claim.name]) for claim in chosen]
        table = pd.DataFrame(
            [(c.name, c.source, c.expected, r.measured, r.verdict) for c, r in pairs],
            columns=["claim", "source", "expected", "measured", "verdict"],
        )
        write_csv(table, place / "claims.csv")
        (place / "figures").mkdir()
        for name, result in results.items():
            for picture in result.pictures:
                (place / "figures" / f"{name}.png").write_bytes(picture)
        overview = Section(
            "Verdicts", [tally(table)], tables=[table[["claim", "source", "verdict"]]]
        )
        sections = [overview, *(_section(*pair) for pair in pairs)]
        write_report(place / "report.html", "The papers' claims, rerun", sections)
    return table


def tally(table: pd.DataFrame) -> str:
    counts = table["verdict"].value_counts()
    return "; ".join(f"{verdict}: {count}" for verdict, count in counts.items()).capitalize() + "."


def _section(claim: Claim, result: Result) -> Section:
    paragraphs = [
        f"{claim.statement} ({claim.source})",
        f"Criterion: {claim.expected}",
        f"Measured: {result.measured}",
        *filter(None, [claim.note]),
    ]
    return Section(claim.name, paragraphs, result.pictures, result.tables, result.verdict)
