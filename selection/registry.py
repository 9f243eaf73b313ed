"""Selectors by name: built in, installed through an entry point, or in a user's file."""

import runpy
from importlib.metadata import entry_points
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from bgswitch.common.errors import InputError, unknown
from bgswitch.common.output import read_json
from bgswitch.selection.plugin import PluginError
from bgswitch.selection.selector import Selector

ENTRY_POINT_GROUP = "bgswitch.selectors"
BUILT_IN = {
    "basal-ganglia": "basal_ganglia:BasalGanglia",
    "basal-ganglia-2001": "basal_ganglia:BasalGanglia2001",
    "basal-ganglia-2006": "basal_ganglia:BasalGanglia2006",
    "contracting": "contracting:Contracting",
    "accumulator": "accumulator:Accumulator",
    "diffusion": "diffusion:Diffusion",
    "later": "later:Later",
    "lca": "lca:LeakyCompetingAccumulator",
    "msprt": "msprt:Msprt",
    "threshold": "threshold:Threshold",
    "winner-take-all": "winner_take_all:WinnerTakeAll",
    "hysteresis": "hysteresis:Hysteresis",
}


def selector_names() -> list[str]:
    installed = entry_points(group=ENTRY_POINT_GROUP).names
    return [*BUILT_IN, *sorted(installed - BUILT_IN.keys())]


def make_selector(name: str, /, **parameters: Any) -> Selector:
    """A built-in or installed selector. A name never leads to a file."""
    return selector_class(name).parse(parameters, "selector.")


def selector_class(name: str) -> type[Selector]:
    if name in BUILT_IN:
        return resolve_name(f"bgswitch.selection.models.{BUILT_IN[name]}")
    if name not in selector_names():
        raise unknown("selector", name, selector_names())
    try:
        found = entry_points(group=ENTRY_POINT_GROUP)[name].load()
    except Exception as error:
        raise PluginError(f"Loading the selector {name!r} raised {error!r}.") from error
    kind = _checked(found, name)
    kind.name = name  # the name under which a saved scenario finds it again
    return kind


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
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    try:
        # No worker can import this module name, so the class travels to workers by value.
        names = runpy.run_path(str(path), run_name="bgswitch_plugin")
    except (Exception, SystemExit) as error:
        raise PluginError(f"Loading {path} raised {type(error).__name__}: {error}") from error
    if class_name not in names:
        own = [
            key
            for key, item in names.items()
            if getattr(item, "__module__", "") == "bgswitch_plugin"
        ]
        raise unknown(f"class, in {path},", class_name, own)
    return _checked(names[class_name], class_name).parse({}, "selector.")


def _from_fit(path: Path, participant: str) -> Selector:
    fit: Any = read_json(path)
    if participant:
        participants = fit.get("participants")
        if not isinstance(participants, dict) or participant not in participants:
            known = participants if isinstance(participants, dict) else ()
            raise unknown(f"participant, in {path},", participant, known)
        fit = participants[participant]
    table = fit.get("selector") if isinstance(fit, dict) else None
    if not isinstance(table, dict) or not isinstance(table.get("name"), str):
        raise InputError(f"{path} holds no selector. Make one with: bgswitch fit --selector NAME")
    return make_selector(table.pop("name"), **table)


def _checked(found: Any, name: str) -> type[Selector]:
    if not (isinstance(found, type) and issubclass(found, Selector)):
        raise PluginError(f"{name!r} must be a subclass of bgswitch.selection.Selector.")
    if found.name in BUILT_IN and found is not selector_class(found.name):
        raise PluginError(f"{name!r} has a built-in selector's name, {found.name!r}. Rename it.")
    return found
