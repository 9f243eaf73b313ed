"""Settings: keys such as `needs.hunger` with their values, as `--set` gives them."""

import tomllib
from collections.abc import Iterable, Mapping
from typing import Any

from bgswitch.common.errors import InputError
from bgswitch.selection import Selector

MAX_KEY_DEPTH = 8
COHORT_KEYS = ("differences", "people")


def parse_settings(settings: Mapping[str, Any] | Iterable[str]) -> dict[str, Any]:
    """`KEY=VALUE` strings as a dict. A dict passes as it is."""
    if isinstance(settings, Mapping):
        return dict(settings)
    parsed = {}
    for setting in settings:
        key, equals, text = setting.partition("=")
        if not equals or not key.strip():
            raise InputError(f"A setting must be KEY=VALUE, not {setting!r}.")
        parsed[key.strip()] = parse_value(text)
    return parsed


def parse_value(text: str) -> Any:
    """A TOML value. Words need no quotes, and `.5` and `True` mean what they seem to."""
    text = text.strip()
    spelt = text.lower() if text.lower() in ("true", "false") else text
    try:
        return tomllib.loads(f"value = {'0' * text.startswith('.')}{spelt}")["value"]
    except (ValueError, RecursionError):
        return text


def own_settings(
    settings: Mapping[str, Any], selector: Selector, among: Iterable[Selector]
) -> dict[str, Any]:
    """`settings`, less those of parameters that only the other selectors have."""

    def used(by: Selector) -> set[str]:
        return {name for name, _ in by if by.graded_gates or name != "selected_at"}

    others = {name for other in among for name in used(other)} - used(selector)
    foreign = {f"selector.{name}" for name in others}
    return {key: value for key, value in settings.items() if key not in foreign}


def require_no_cohort(keys: Iterable[str]) -> None:
    """For the settings of a command that runs single robots."""
    for key in keys:
        if key.partition(".")[0] in COHORT_KEYS:
            raise InputError(f"{key} says how people differ, so only `bgswitch simulate` takes it.")


def assign(table: dict[str, Any], key: str, value: Any) -> None:
    *path, last = key.split(".")
    if len(path) >= MAX_KEY_DEPTH:
        raise InputError(f"The key {key[:60]!r} is nested more than {MAX_KEY_DEPTH} deep.")
    if path[:1] == ["resources"] and len(path) > 1:
        table, path = _named(table.setdefault("resources", []), path[1]), path[2:]
    for name in path:
        table = table.setdefault(name, {})
        if not isinstance(table, dict):
            raise InputError(f"There is no key {key!r}: {name} is not a table of keys.")
    table[last] = value


def _named(tables: Any, name: str) -> dict[str, Any]:
    """The table of this name in a list of them, which is added if it is not there."""
    if not isinstance(tables, list) or not all(isinstance(each, dict) for each in tables):
        raise InputError("resources should be a list of tables, each under [[resources]].")
    if not any(each.get("name") == name for each in tables):
        tables.append({"name": name})
    return next(each for each in tables if each.get("name") == name)
