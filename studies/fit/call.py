"""The fit from Python."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any

from bgswitch.analysis.reading import Layout, read_trials
from bgswitch.analysis.reading.trials import Source
from bgswitch.common.errors import unknown
from bgswitch.common.noise import seed_or_fresh
from bgswitch.scenarios.settings import parse_settings
from bgswitch.selection import Selector, find_selector, selector_names
from bgswitch.studies.fit.request import Request
from bgswitch.studies.fit.results import Fit
from bgswitch.studies.workers import Runner, as_workers


def fit(
    data: Source,
    selectors: str | Selector | Sequence[str | Selector] = (),
    *,
    models: str | Sequence[str] = (),
    settings: Mapping[str, Any] | Sequence[str] = (),
    seed: int | None = None,
    workers: Runner | int | None = None,
    **options: Any,
) -> Fit:
    """Fit selectors, or the paper's models, to a DataFrame or to files.

    `options` are those of `bgswitch fit`: `front_end`, `by`, `vary`, `group`, `cost`, `quick`, and
    any field of `Layout`. In `settings` a number fixes a parameter, and a pair is its range.
    `workers` is a number of processes, or `Workers`.
    Without a seed a fresh one is drawn, and kept as the result's `seed`.
    """
    runner = as_workers(1 if workers is None else workers)
    request = make_request(selectors, models, settings, seed_or_fresh(seed), **options)
    read = read_trials(data, request.layout)
    return request.run(read, request.comparisons(read.trials), runner)


def make_request(
    selectors: Any, models: Any, settings: Any, seed: int, vary: Any = (), **options: Any
) -> Request:
    for_layout, own = ({each.name for each in fields(kind)} for kind in (Layout, Request))
    for name in options.keys() - for_layout - own:
        raise unknown("option", name, [*for_layout, *own])
    given = {key: options.pop(key) for key in for_layout & options.keys()}
    layout = Layout.of(options.pop("layout", None), **given)
    named = [name for name in _several(models) if name in selector_names()]
    return Request(
        layout,
        [name for name in _several(models) if name not in named],
        [find_selector(each) for each in (*named, *_several(selectors))],
        settings=parse_settings(settings),
        vary=_several(vary),
        seed=seed,
        **options,
    )


def _several(given: Any) -> list[Any]:
    return [given] if isinstance(given, str | Selector) else list(given)
