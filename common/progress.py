"""The progress bar of long work. It shows on a terminal only, and leaves nothing behind."""

from collections.abc import Iterable
from typing import TypeVar

from rich.console import Console
from rich.progress import track

Item = TypeVar("Item")


def progress(items: Iterable[Item], label: str, total: int | None = None) -> Iterable[Item]:
    console = Console(stderr=True)
    if not label or not console.is_terminal:
        return items
    return track(items, label, total, console=console, transient=True)
