"""Printing results."""

import math
from collections.abc import Iterable
from typing import Any


def print_table(rows: Iterable[Iterable[Any]]) -> None:
    cells = [[_cell(value) for value in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def print_metrics(*results: Any) -> None:
    """The main measures of some runs, side by side."""
    keys = results[0].scenario.headlines or results[0].metrics
    rows = [[key, *(result.metrics.get(key) for result in results)] for key in keys]
    print_table([["", *(result.scenario.selector.name for result in results)], *rows])


def _cell(value: Any) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return "-"
    return f"{value:.4g}" if isinstance(value, float) else str(value)
