"""Selectors by name, from a user's file, or from a fit."""

from pathlib import Path
from typing import Any

from bgswitch.common.registry import Registry
from bgswitch.common.saved_fit import find_fit
from bgswitch.selection.migration import selector_from_format_1
from bgswitch.selection.selector import Selector

BUILT_IN = {
    "basal-ganglia": "basal_ganglia:BasalGanglia",
    "basal-ganglia-contrast": "basal_ganglia_contrast:BasalGangliaContrast",
    "basal-ganglia-2001": "basal_ganglia:BasalGanglia2001",
    "basal-ganglia-2006": "basal_ganglia:BasalGanglia2006",
    "basal-ganglia-2019": "basal_ganglia_2019:BasalGanglia2019",
    "contracting": "contracting:Contracting",
    "accumulator": "accumulator:Accumulator",
    "diffusion": "diffusion:Diffusion",
    "later": "later:Later",
    "lca": "lca:LeakyCompetingAccumulator",
    "msprt": "msprt:Msprt",
    "threshold": "threshold:Threshold",
    "winner-take-all": "winner_take_all:WinnerTakeAll",
    "hysteresis": "hysteresis:Hysteresis",
    "learned": "learned:Learned",
    "priority": "priority:Priority",
    "state-machine": "priority:StateMachine",
}
SELECTORS: Registry[type[Selector]] = Registry(
    "selector",
    Selector,
    {name: f"bgswitch.selection.models.{place}" for name, place in BUILT_IN.items()},
    check="bgswitch.selection.conformance:check_selector",
)


def selector_names() -> list[str]:
    return SELECTORS.names()


def make_selector(name: str, /, **parameters: Any) -> Selector:
    """A built-in, installed or registered selector. A name never leads to a file."""
    return selector_class(name).parse(parameters, "selector.")


def selector_class(name: str) -> type[Selector]:
    return SELECTORS[name]


def find_selector(wanted: str | Selector) -> Selector:
    """From a name, `FILE.py:CLASS`, `fit.json` or `fit.json:PARTICIPANT`. An object passes."""
    if not isinstance(wanted, str):
        return wanted
    if fit := find_fit(wanted):
        return selector_from_table(fit.entry["selector"], fit.is_format_1)
    stem, found, class_name = f"{wanted}:".partition(".py:")
    if found:
        return _from_code(Path(stem + ".py"), class_name.removesuffix(":"))
    return make_selector(wanted)


def selector_table(selector: Selector) -> dict[str, Any]:
    """A selector as scenario files and fits store it."""
    return {"name": selector.name, **selector.model_dump(exclude_none=True)}


def _from_code(path: Path, class_name: str) -> Selector:
    return SELECTORS.from_file(path, class_name).parse({}, "selector.")


def selector_from_table(table: dict[str, Any], format_1: bool = False) -> Selector:
    """The reverse of `selector_table`."""
    values = dict(selector_from_format_1(table)[0] if format_1 else table)
    return make_selector(values.pop("name"), **values)
