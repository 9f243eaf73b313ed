"""Entries as tidy tables, with bootstrap confidence intervals."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from bgswitch.common.jit import Array
from bgswitch.studies.benchmark.embodied import Measures
from bgswitch.studies.benchmark.entry import Entry

RESAMPLES = 2000


class Estimate(NamedTuple):
    mean: float
    ci_low: float
    ci_high: float
    n: int


def estimate(values: Array) -> Estimate:
    """The mean of the defined values, and its 95% interval.

    Values are (arenas, seeds) or (replicates,). Arenas are resampled, and then seeds within
    them, so the interval speaks for new arenas too.
    """
    values = np.atleast_2d(values)
    defined = np.isfinite(values)
    if not defined.any():
        return Estimate(np.nan, np.nan, np.nan, 0)
    weights = _resampled_counts(*values.shape)
    counts = weights @ defined.ravel()
    means = (weights @ np.where(defined, values, 0).ravel())[counts > 0] / counts[counts > 0]
    low, high = np.quantile(means, (0.025, 0.975)) if values.size > 1 else (np.nan, np.nan)
    mean, low, high = np.round([values[defined].mean(), low, high], 9).tolist()
    return Estimate(mean, low, high, int(defined.sum()))


@cache
def _resampled_counts(arenas: int, seeds: int) -> Array:
    """How often each resample draws each episode. All selectors share these, so pairs hold."""
    rng = np.random.default_rng(0)
    drawn = rng.integers(arenas, size=(RESAMPLES, arenas, 1)) * seeds
    drawn = drawn + rng.integers(seeds, size=(RESAMPLES, arenas, seeds))
    return np.array([np.bincount(row.ravel(), minlength=arenas * seeds) for row in drawn], float)


def tuned_label(label: str) -> str:
    return f"{label} (tuned)"


def scores_table(entries: Sequence[Entry]) -> pd.DataFrame:
    rows = [
        (label, test, measure, *estimate(values))
        for entry in entries
        for label, test, measures in _tests(entry)
        for measure, values in measures.items()
    ]
    return pd.DataFrame(rows, columns=["selector", "test", "measure", *Estimate._fields])


def parameters_table(entries: Sequence[Entry]) -> pd.DataFrame:
    rows: list[tuple[Any, ...]] = []
    for entry in entries:
        default, tuned = entry.default.selector, entry.tuned.selector
        for name, span in default.tuning_ranges().items():
            before = getattr(default, name)
            as_declared = before == type(default).model_fields[name].default
            source = default.notes(name)["source"] if as_declared else "given"
            rows.append((entry.label, name, before, source, getattr(tuned, name), *span))
    return pd.DataFrame(
        rows, columns=["selector", "parameter", "default", "source", "tuned", "low", "high"]
    )


def _tests(entry: Entry) -> Iterator[tuple[str, str, Measures]]:
    tuned, main = tuned_label(entry.label), entry.tuned.selector.main_parameter
    yield from ((entry.label, *test) for test in entry.default.tests.items())
    yield from ((entry.label, *test) for test in entry.damage.items())
    yield from ((tuned, *test) for test in entry.tuned.tests.items())
    yield from ((tuned, f"{main}={value:.4g}", found) for value, found in entry.curve.items())
