"""What one kind of fit hands back, and the folder that all of them make together."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from bgswitch.analysis.figures import save
from bgswitch.common.output import write_json
from bgswitch.common.tables import write_csv


class FitFailed(RuntimeError):
    """The data were in order, but the fit's own checks say that it cannot be trusted."""


@dataclass(frozen=True)
class Results:
    summary: str
    """For the terminal."""
    participants: pd.DataFrame
    """A row for each `participant` and `model`."""
    saved: dict[str, Any]
    """Keys of `fit.json`."""
    tables: dict[str, pd.DataFrame]
    figures: dict[str, Figure]
    files: dict[str, dict[str, Any]] = field(default_factory=dict)
    """Further JSON files, by their path inside the folder."""


def write_results(results: Sequence[Results], about: dict[str, Any], folder: Path) -> None:
    write_csv(pd.concat(each.participants for each in results), folder / "participants.csv")
    for each in results:
        about = about | each.saved
        for name, table in each.tables.items():
            write_csv(table, folder / f"{name}.csv")
        for name, figure in each.figures.items():
            save(figure, folder / f"{name}.png", dpi=120)
        for name, content in each.files.items():
            (folder / name).parent.mkdir(exist_ok=True)
            write_json(folder / name, content)
    write_json(folder / "fit.json", about)


def as_text(table: pd.DataFrame) -> str:
    return table.to_string(index=False, na_rep="–", float_format=_short)


def _short(value: float) -> str:
    return f"{value:.0f}" if abs(value) >= 1000 else f"{value:.4g}"
