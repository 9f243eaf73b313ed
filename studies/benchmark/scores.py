"""Entries as tidy tables, with bootstrap confidence intervals."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from bgswitch.common.jit import Array
from bgswitch.studies.benchmark.embodied import Measures
from bgswitch.studies.benchmark.entrants import Entrant
from bgswitch.studies.benchmark.entry import Entry, Version
from bgswitch.studies.benchmark.plan import Plan
from bgswitch.studies.benchmark.tuning import BOUNDS, Space, Tuning

RESAMPLES = 2000
PARAMETER_COLUMNS = (
    "selector",
    "parameter",
    "default",
    "source",
    "tuned",
    "low",
    "high",
    "tuning",
    "at_edge",
)


class Interval(NamedTuple):
    mean: float
    ci_low: float
    ci_high: float
    n: int


@dataclass(frozen=True)
class Score:
    """Well-being as (arenas, seeds), and half of the 95% interval that tuning's luck adds."""

    values: Array
    luck: float = 0.0

    def __sub__(self, other: "Score") -> "Score":
        same = other.values is self.values
        return Score(self.values - other.values, 0 if same else math.hypot(self.luck, other.luck))

    def mean(self) -> float:
        return float(self.values.mean())


def estimate(values: Array | Score) -> Interval:
    """The mean of the defined values, and its 95% interval.

    Values are (arenas, seeds) or (replicates,). Arenas are resampled, and then seeds within
    them, so the interval speaks for new arenas too. A score's luck is added in quadrature, so
    that it speaks for a new tuning as well.
    """
    if isinstance(values, Score):
        mean, low, high, count = estimate(values.values)
        below, above = np.hypot([mean - low, high - mean], values.luck).tolist()
        return Interval(mean, round(mean - below, 9), round(mean + above, 9), count)
    values = np.atleast_2d(values)
    defined = np.isfinite(values)
    if not defined.any():
        return Interval(np.nan, np.nan, np.nan, 0)
    weights = _resampled_counts(*values.shape)
    counts = weights @ defined.ravel()
    means = (weights @ np.where(defined, values, 0).ravel())[counts > 0] / counts[counts > 0]
    low, high = np.quantile(means, (0.025, 0.975)) if values.size > 1 else (np.nan, np.nan)
    mean, low, high = np.round([values[defined].mean(), low, high], 9).tolist()
    return Interval(mean, low, high, int(defined.sum()))


@cache
def _resampled_counts(arenas: int, seeds: int) -> Array:
    """How often each resample draws each episode. All selectors share these, so pairs hold."""
    rng = np.random.default_rng(0)
    drawn = rng.integers(arenas, size=(RESAMPLES, arenas, 1)) * seeds
    drawn = drawn + rng.integers(seeds, size=(RESAMPLES, arenas, seeds))
    return np.array([np.bincount(row.ravel(), minlength=arenas * seeds) for row in drawn], float)


def well_being(version: Version, scenario: str = "overall") -> Score:
    return Score(version.tests[scenario]["well_being"], version.luck.get(scenario, 0.0))


class Best(NamedTuple):
    label: str
    well_being: Score


def best_reached(entries: Sequence[Entry], scenario: str) -> Best:
    """By any entry: with its defaults, tuned for all scenarios, or tuned for this one."""
    found = []
    for entry in entries:
        found.append(Best(entry.label, well_being(entry.default, scenario)))
        found.append(Best(tuned_label(entry.label), well_being(entry.tuned, scenario)))
        if scenario in entry.specialists:
            found.append(Best(specialist_label(entry.label), Score(entry.specialists[scenario])))
    return max(found, key=lambda each: each.well_being.mean())


def ranking(entries: Sequence[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: -well_being(entry.tuned).mean())


def level_with_best(entries: Sequence[Entry]) -> list[str]:
    """The best, and each entry whose paired distance from it has an interval that includes 0."""
    ranked = ranking(entries)
    best = well_being(ranked[0].tuned)
    return [each.label for each in ranked if not estimate(best - well_being(each.tuned)).ci_low > 0]


def tuned_label(label: str) -> str:
    return f"{label} (tuned)"


def specialist_label(label: str) -> str:
    return f"{label} (specialist)"


def scores_table(
    plan: Plan, entries: Sequence[Entry], handicaps: Mapping[str, Measures]
) -> pd.DataFrame:
    rows = [
        (label, test, measure, *estimate(values))
        for entry in entries
        for label, test, measures in _tests(entry)
        for measure, values in measures.items()
    ]
    best = {name: best_reached(entries, name).well_being for name in plan.scenarios if entries}
    rows += [
        (label, test, "behind_best", *estimate(best[test] - measures["well_being"]))
        for entry in entries
        for label, test, measures in _tests(entry)
        if test in best
    ]
    rows += [
        (f"handicap: {label}", scenario, "well_being_lost", *estimate(values))
        for label, losses in handicaps.items()
        for scenario, values in losses.items()
    ]
    return pd.DataFrame(rows, columns=["selector", "test", "measure", *Interval._fields])


def parameters_table(plan: Plan, entrant: Entrant, tunings: Sequence[Tuning]) -> pd.DataFrame:
    """A row for each searched parameter and tuning. The curve's begin with `agent.`."""
    rows, space = [], Space.of(plan, entrant)
    low, high = map(space.values, BOUNDS)
    for number, tuning in enumerate(tunings, 1):
        for key in space.spans:
            table, name = space.tables[key.partition(".")[0]], key.partition(".")[2]
            before = space.before(key)
            as_declared = before == type(table).model_fields[name].default
            source = table.notes(name)["source"] if as_declared else "given"
            found = tuning.values.get(key, before), low[key], high[key], number
            about = entrant.label, key.removeprefix("selector."), before, source
            rows.append((*about, *found, key in space.at_edge(tuning)))
    return pd.DataFrame(rows, columns=PARAMETER_COLUMNS)


def all_parameters(plan: Plan, entries: Sequence[Entry]) -> pd.DataFrame:
    tunings = {entry.label: entry.tunings for entry in entries}
    return pd.concat(parameters_table(plan, e, tunings.get(e.label, ())) for e in plan.entrants)


def _tests(entry: Entry) -> Iterator[tuple[str, str, Mapping[str, Any]]]:
    tuned, main = tuned_label(entry.label), entry.tuned.selector.main_parameter
    for label, version in (entry.label, entry.default), (tuned, entry.tuned):
        for name, measures in version.tests.items():
            scored = {"well_being": well_being(version, name)} if name in entry.tuned.luck else {}
            yield label, name, measures | scored
    yield from ((entry.label, *test) for test in entry.damage.items())
    yield from ((tuned, f"{main}={value:.4g}", found) for value, found in entry.curve.items())
    for name, scores in entry.specialists.items():
        yield specialist_label(entry.label), name, {"well_being": Score(scores)}
