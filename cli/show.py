"""Printing results."""

import sys
import textwrap
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from bgswitch.common.output import exiting_on_sigterm


def print_table(rows: Iterable[Iterable[Any]]) -> None:
    from bgswitch.scenarios.inline import shown

    cells = [[shown(value) for value in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def print_metrics(*results: Any) -> None:
    """The main measures of some runs, side by side."""
    keys = results[0].headlines
    rows = [[key, *(result.metrics.get(key) for result in results)] for key in keys]
    titles = [result.scenario.title for result in results]
    heads = [["", *titles]] * (len(set(titles)) > 1)
    print_table([*heads, ["", *(result.scenario.selector.name for result in results)], *rows])
    for result in results:
        who = f"{result.scenario.title}, {result.scenario.selector.name}: " * (len(results) > 1)
        if result.warning:
            print(textwrap.fill(who + result.warning, 100))


def add_video(results: Sequence[Any], folder: Path, speed: float, height: int) -> None:
    """Render into a folder that has its numbers already, so that no failure can take them."""
    try:
        from bgswitch.viewer.video import write_video

        with exiting_on_sigterm():
            write_video(results, folder / "video.mp4", speed, "Rendering", height)
    except BaseException:
        print(
            "There is no video, but the rest is saved. `bgswitch replay` can make one.",
            file=sys.stderr,
        )
        raise
