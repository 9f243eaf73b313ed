"""Printing results."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

HEADLINES = (
    *("survival_s", "fate", "well_being", "switches_per_min", "dithers_per_min"),
    *("interruption_s", "false_alarms", "idle_share"),
)


def print_table(rows: Iterable[Sequence[Any]]) -> None:
    cells = [[_cell(value) for value in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def print_metrics(runs: Sequence[tuple[str, Mapping[str, Any]]]) -> None:
    """The main measures of some named runs, side by side."""
    keys = [key for key in HEADLINES if key in runs[0][1]] or list(runs[0][1])
    rows = [[key, *(metrics.get(key) for _, metrics in runs)] for key in keys]
    print_table([["", *(name for name, _ in runs)], *rows])


def _cell(value: Any) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return "-"
    return f"{value:.4g}" if isinstance(value, float) else str(value)
