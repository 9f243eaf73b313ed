"""Scenario files of format 1, brought to today's format."""

from contextlib import suppress
from typing import Any

from bgswitch.common.errors import InputError
from bgswitch.common.output import FORMAT
from bgswitch.scenarios.scenario import Scenario
from bgswitch.selection.migration import selector_from_format_1


def from_format_1(kind: type[Scenario], table: dict[str, Any]) -> dict[str, Any]:
    """The settings that the file ran with. What is malformed is left for validation to name."""
    table = kind.from_format_1(table) | {"format": FORMAT}
    if isinstance(table.setdefault("selector", {}), dict):
        table["selector"] = {"name": "basal-ganglia"} | table["selector"]
    with suppress(AttributeError, KeyError, TypeError):
        table |= _todays_selector(table["selector"], table.get("changes", []))
    changes = table.get("changes")
    if isinstance(changes, list) and all(isinstance(change, dict) for change in changes):
        with suppress(InputError, TypeError):
            rest = {key: table[key] for key in table.keys() - {"selector", "changes"}}
            table["changes"] = _effective(changes, kind.parse(rest).longest)
    return table


def _todays_selector(selector: Any, changes: list[dict[str, Any]]) -> dict[str, Any]:
    named = {"name": selector} if isinstance(selector, str) else selector
    named, *values = selector_from_format_1(named, [each.get("selector", {}) for each in changes])
    changes = [each | {"selector": new} for each, new in zip(changes, values, strict=True)]
    return {"selector": named, "changes": changes}


def _effective(changes: list[dict[str, Any]], end: float) -> list[dict[str, Any]]:
    """Format 1 took changes, and parts of them, that did nothing."""
    return [
        {key: value for key, value in change.items() if key != "position" or "place" in change}
        for change in changes
        if change.get("at", 0) < end and (change.get("selector") or "place" in change)
    ]


def filled(table: dict[str, Any], defaults: dict[str, Any]) -> dict[str, Any]:
    """`table`, with `defaults` for the keys that it lacks, at any depth."""
    inner = {
        key: filled(value, defaults[key])
        for key, value in table.items()
        if isinstance(value, dict) and isinstance(defaults.get(key), dict)
    }
    return defaults | table | inner
