"""Selectors by name, from a user's file, or from a fit."""

from pathlib import Path
from typing import Any

from bgswitch.common.errors import InputError, unknown
from bgswitch.common.output import read_json
from bgswitch.common.registry import Registry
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
    for suffix, load in ((".py", _from_code), (".json", _from_fit)):
        stem, found, inside = f"{wanted}:".partition(f"{suffix}:")
        if found:
            return load(Path(stem + suffix), inside.removesuffix(":"))
    return make_selector(wanted)


def selector_table(selector: Selector) -> dict[str, Any]:
    """A selector as scenario files and fits store it."""
    return {"name": selector.name, **selector.model_dump(exclude_none=True)}


def _from_code(path: Path, class_name: str) -> Selector:
    return SELECTORS.from_file(path, class_name).parse({}, "selector.")


def _from_fit(path: Path, participant: str) -> Selector:
    fit: Any = read_json(path)
    is_old = fit["format"] == 1
    if participant:
        participants = fit.get("participants")
        if not isinstance(participants, dict) or participant not in participants:
            known = participants if isinstance(participants, dict) else ()
            raise unknown(f"participant, in {path},", participant, known)
        fit = participants[participant]
    table = fit.get("selector") if isinstance(fit, dict) else None
    if not isinstance(table, dict) or not isinstance(table.get("name"), str):
        raise InputError(f"{path} holds no selector. Make one with: bgswitch fit --selector NAME")
    return selector_from_table(table, is_old)


def selector_from_table(table: dict[str, Any], format_1: bool = False) -> Selector:
    """The reverse of `selector_table`."""
    values = dict(selector_from_format_1(table)[0] if format_1 else table)
    return make_selector(values.pop("name"), **values)
