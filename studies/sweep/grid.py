"""A sweep's definition: every scenario in it, checked before any is run."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product, zip_longest
from pathlib import Path
from typing import Any

from bgswitch.common.errors import InputError, require_range
from bgswitch.common.noise import MAX_SEED
from bgswitch.scenarios import Scenario
from bgswitch.scenarios.files import requested_scenario, resolve_selector, table_of
from bgswitch.scenarios.settings import own_settings, parse_settings, parse_value, require_no_cohort
from bgswitch.selection import Selector

MAX_POINTS, MAX_RUNS = 10_000, 1_000_000


@dataclass(frozen=True)
class Grid:
    keys: tuple[str, ...]
    points: list[tuple[Any, ...]]
    scenarios: list[Scenario]
    """One for each point."""
    seeds: range


def make_grid(
    source: str | Path,
    vary: Mapping[str, Sequence[Any]] | Iterable[str],
    seeds: int = 1,
    settings: Mapping[str, Any] | Iterable[str] = (),
    selectors: Sequence[str | Selector] = (),
    first_seed: int | None = None,
) -> Grid:
    """`vary` is {"key": values} or ["key=A,B,C"]. Several `selectors` make one more axis."""
    axes = dict(vary) if isinstance(vary, Mapping) else _parse_axes(vary)
    fixed = parse_settings(settings)
    for key in "selector", "selector.name":
        if key in axes and selectors:
            raise InputError(f"Give the selectors by --selector or by --vary {key}, not by both.")
        selectors = [str(name) for name in axes.pop(key, ())] or selectors
    for key, values in axes.items():
        if key == "seed" or key in fixed:
            raise InputError(
                f"{key} cannot be varied: {'--seeds' if key == 'seed' else '--set'} sets it."
            )
        if len(set(map(repr, values))) != len(values) or not len(values):
            raise InputError(f"The values of {key} must differ, and there must be some: {values}.")
    require_no_cohort([*axes, *fixed])
    count = math.prod(map(len, axes.values())) * max(len(selectors), 1)
    require_range("The number of points in the grid", count, 1, MAX_POINTS)
    require_range("--seeds", seeds, 1, MAX_RUNS // count)

    table = table_of(source)
    found = [resolve_selector(each) for each in selectors]
    among = [each.selector for each in found]
    labels = [each if isinstance(each, str) else each.name for each in selectors]
    named = len(found) > 1
    points, scenarios = [], []
    for label, wanted in zip_longest(labels or [""], found):
        for values in product(*axes.values()):
            changes = fixed | dict(zip(axes, values, strict=True))
            own = own_settings(changes, wanted.selector, among) if wanted else changes
            scenarios.append(requested_scenario(table, own, wanted, first_seed))
            points.append((label,) * named + values)
    first = scenarios[0].seed
    require_range("The last seed", first + seeds - 1, 0, MAX_SEED)
    return Grid(("selector",) * named + tuple(axes), points, scenarios, range(first, first + seeds))


def _parse_axes(vary: Iterable[str]) -> dict[str, Sequence[Any]]:
    axes: dict[str, Sequence[Any]] = {}
    for text in vary:
        key, _, listed = (part.strip() for part in text.partition("="))
        if not key or not listed or key in axes:
            raise InputError(f"--vary takes KEY=A,B,C, once for each key, not {text!r}.")
        as_array = parse_value(f"[{listed}]")
        axes[key] = (
            as_array if isinstance(as_array, list) else list(map(parse_value, listed.split(",")))
        )
    return axes
