"""What a claim is: a paper's statement, a criterion, and a function that measures."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pandas as pd
from matplotlib.figure import Figure


@dataclass(frozen=True)
class Finding:
    holds: bool
    """Whether the measurement meets the claim's criterion."""
    measured: str
    figure: Figure
    tables: Sequence[pd.DataFrame] = ()


@dataclass(frozen=True)
class Claim:
    name: str
    source: str
    statement: str
    expected: str
    measure: Callable[[], Finding]
    note: str = ""
    extra: tuple[str, str] | None = None
    seconds: float = 1.0


def claim(
    name: str,
    source: str,
    statement: str,
    expected: str,
    note: str = "",
    extra: tuple[str, str] | None = None,
    seconds: float = 1.0,
) -> Callable[[Callable[[], Finding]], Claim]:
    """Declare the function below as a claim.

    `expected` is the criterion in words. `note` gives limits, and the cause of a known difference.
    `extra` is an optional extra that it needs, and a module from it: `("bayes", "numpyro")`.
    `seconds` is its rough cost, so that slow claims can start first.
    """
    return lambda measure: Claim(name, source, statement, expected, measure, note, extra, seconds)
