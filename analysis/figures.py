"""The house style of figures. Nothing here touches pyplot or a user's matplotlib settings."""

from pathlib import Path
from typing import IO, Any

from matplotlib.figure import Figure

from bgswitch.common import palette


def panels(
    rows: int = 1, columns: int = 1, size: tuple[float, float] = (4.6, 3.4), **shared: Any
) -> tuple[Figure, list[Any]]:
    """A figure and its axes in reading order. `size` is one panel's, in inches."""
    figure = Figure(figsize=(size[0] * columns, size[1] * rows), layout="constrained")
    axes = list(figure.subplots(rows, columns, squeeze=False, **shared).flat)
    for ax in axes:
        ax.spines[["top", "right"]].set_visible(False)
        ax.set_prop_cycle(color=palette.SERIES)
    return figure, axes


def literal(text: object) -> str:
    """Users' text for a label: matplotlib would read `$…$` as a formula."""
    return str(text).replace("$", r"\$")


def save(figure: Figure, target: Path | IO[bytes], dpi: int = 150) -> None:
    figure.savefig(target, format="png", dpi=dpi)
