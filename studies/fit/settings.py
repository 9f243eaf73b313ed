"""`--set` and `--vary`, turned into a plan for each model."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from bgswitch.common.errors import InputError, require_range, unknown
from bgswitch.common.parameters import Range
from bgswitch.studies.fit.agents import PARTS, AgentModel
from bgswitch.studies.fit.costs import COSTS
from bgswitch.studies.fit.estimation import Budget, FitPlan
from bgswitch.studies.fit.free import SCALES
from bgswitch.studies.fit.model import FittedModel

_RANGE = re.compile(r"\s*(-?\d*\.?\d+(?:e-?\d+)?)\.\.(-?\d*\.?\d+(?:e-?\d+)?)\s*")


def require_known(keys: Sequence[str], models: Sequence[FittedModel]) -> None:
    """A key need not be every model's."""
    for key in keys:
        if not any(_full_name(key, model) for model in models):
            names = [name for model in models for name in _names(model)]
            short = [name if "." in key else name.rpartition(".")[2] for name in names]
            raise unknown("parameter", key, short)


def plan_for(
    model: FittedModel,
    cost: str,
    settings: Mapping[str, Any],
    vary: Sequence[str],
    by: Sequence[str],
    budget: Budget,
) -> FitPlan:
    own = {name: settings[key] for key in settings if (name := _full_name(key, model))}
    spans = {name: span for name in own if (span := _as_range(own[name]))}
    given = {name: value for name, value in own.items() if name not in spans}
    if isinstance(model, AgentModel):
        selector, front_end = model.parts(given)
        model = replace(model, selector=selector, front_end=front_end)
    fixed = {name: given[name] for name in given if name.partition(".")[0] not in PARTS}
    varying = _varying(model, vary, by)
    for name, values in [*spans.items(), *((name, [value]) for name, value in fixed.items())]:
        _require_numeric(name, model)
        for value in values:
            if isinstance(value, bool) or not isinstance(value, int | float):
                raise InputError(f"--set {name} takes a number or LOW..HIGH, not {value!r}.")
            require_range(name, value, *model.limits[name])
    if both := varying.keys() & given.keys():
        raise InputError(f"{both.pop()} cannot be fixed by --set and also --vary.")
    freed = {name: model.usual_range(name) for name in varying} | spans
    dropped = {*given, *COSTS[cost].ignores, *(SCALES if freed.keys() & set(SCALES) else ())}
    if fixed.get("lapse") == 0:
        dropped.add("lapse_time")
    free = {name: span for name, span in model.free.items() if name not in dropped} | freed
    _require_whole_lapse({*given, *freed}, free, fixed, cost)
    if not free.keys() - {"miss"}:
        raise InputError(f"--set leaves {model.name} nothing to fit.")
    return FitPlan(model, cost, free, fixed, varying, budget=budget)


def _require_whole_lapse(
    asked: set[str], free: Mapping[str, Range], fixed: Mapping[str, float], cost: str
) -> None:
    """A lapse has a share and a time, and either does nothing while the other is 0."""
    at_work = {name for name in ("lapse", "lapse_time") if name in free or fixed.get(name)}
    if len(at_work) == 1 and at_work <= asked:
        [name], [other] = at_work, {"lapse", "lapse_time"} - at_work
        why = "--set" if other in fixed else f"the cost {cost}"
        raise InputError(
            f"{name} does nothing while {why} holds {other} at 0. Leave it out, or set {other} too."
        )


def _varying(
    model: FittedModel, vary: Sequence[str], by: Sequence[str]
) -> dict[str, tuple[str, ...]]:
    varying: dict[str, tuple[str, ...]] = {}
    for key, _, column in (text.partition(":") for text in vary):
        if not by:
            raise InputError("--vary needs the column of the conditions or groups: give --by COL.")
        if column and column not in by:
            raise unknown("--by column, in --vary,", column, by)
        if name := _full_name(key, model):
            _require_numeric(name, model)
            varying[name] = tuple(
                dict.fromkeys([*varying.get(name, ()), *([column] if column else by)])
            )
    return varying


def _require_numeric(name: str, model: FittedModel) -> None:
    if name not in model.limits:
        raise InputError(f"{name} is not a number, so a fit cannot search it.")


def _names(model: FittedModel) -> list[str]:
    parts = PARTS if isinstance(model, AgentModel) else ()
    names = [f"{part}.{key}" for part in parts for key, _ in getattr(model, part)]
    unused = isinstance(model, AgentModel) and not model.selector.graded_gates
    return [x for x in (*names, *model.limits) if not (unused and x == "selector.selected_at")]


def _full_name(key: str, model: FittedModel) -> str | None:
    """A bare key is the selector's if that has it. Scenarios call the front end `agent`."""
    key, names = re.sub(r"^agent\.", "front_end.", key), _names(model)
    return next((x for x in (key, *(f"{part}.{key}" for part in PARTS)) if x in names), None)


def _as_range(value: Any) -> Range | None:
    if isinstance(value, str) and (found := _RANGE.fullmatch(value)):
        value = float(found[1]), float(found[2])
    if not isinstance(value, list | tuple):
        return None
    if (
        len(value) != 2
        or not all(isinstance(x, int | float) for x in value)
        or value[0] >= value[1]
    ):
        raise InputError(f"A range to search is LOW..HIGH, with LOW the lower, not {value!r}.")
    return value[0], value[1]
