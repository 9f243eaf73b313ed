"""Scenario files: TOML in, a validated scenario out, and back."""

import json
import os
import shlex
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

import tomli_w

from bgswitch.common.errors import InputError, suggestion, unknown
from bgswitch.common.saved_fit import SavedFit, find_fit
from bgswitch.scenarios.migration import from_format_1
from bgswitch.scenarios.scenario import Scenario
from bgswitch.scenarios.settings import MAX_KEY_DEPTH, assign, parse_settings
from bgswitch.selection import Selector, find_selector, selector_names
from bgswitch.selection.registry import BUILT_IN as BUILT_IN_SELECTORS
from bgswitch.selection.registry import selector_class, selector_from_table

BUILT_IN = Path(__file__).with_name("builtin")
MAX_FILE_BYTES = 10_000_000
LEARNING = ("learning_rate", "forgetting", "initial_value")
TASKS = {
    "foraging": "bgswitch.scenarios.foraging:ForagingScenario",
    "gymnasium": "bgswitch.scenarios.foreign.scenario:ForeignScenario",
}
"""Those that are no reaction-time tasks, which have a registry."""


class Resolved(NamedTuple):
    selector: Selector
    fit: SavedFit | None


Wanted = str | Selector | Resolved


def scenario_names() -> list[str]:
    return sorted(file.stem for file in BUILT_IN.glob("*.toml"))


def scenario_path(source: str | Path) -> Path:
    """The file of a built-in scenario's name, or a user's own file."""
    if str(source) in scenario_names():
        return BUILT_IN / f"{source}.toml"
    if not Path(source).is_file():
        raise unknown("scenario or file", str(source), scenario_names())
    return Path(source)


def load_scenario(
    source: str | Path,
    settings: Mapping[str, Any] | Iterable[str] | None = None,
    selector: str | Selector | None = None,
    seed: int | None = None,
) -> Scenario:
    """A built-in scenario or a TOML file.

    `settings` change keys, as {"needs.hunger": 0.5} or ["needs.hunger=0.5"]. `selector` is an
    object, or what `--selector` takes; the file's parameters apply only to the one it names.
    """
    return requested_scenario(table_of(source), parse_settings(settings or ()), selector, seed)


def requested_scenario(
    table: Mapping[str, Any], settings: Mapping[str, Any], selector: Wanted | None, seed: int | None
) -> Scenario:
    """`build_scenario`, for a new run: an option that would be lost is refused."""
    if seed is not None and settings.get("seed", seed) != seed:
        raise InputError(f"The seed is given twice, as {seed} and as {settings['seed']!r}.")
    if selector is not None and settings.keys() & {"selector", "selector.name"}:
        raise InputError("Give the selector by --selector or by --set selector, not by both.")
    scenario = build_scenario(table, settings, selector, seed)
    scenario.require_effect(settings)
    if "behaviours" in table and "behaviours" not in settings:
        _require_plugins_used(scenario)
    return scenario


def with_selector(scenario: Scenario, selector: str) -> Scenario:
    """A loaded scenario, as `--selector` would have made it."""
    own = scenario.selector
    table = {key: getattr(scenario, key) for key in scenario.model_fields_set}
    table |= scenario.model_dump(include=table.keys() & {"agent", "people"}, exclude_none=True)
    table["selector"] = {"name": own.name} | {
        key: getattr(own, key) for key in own.model_fields_set
    }
    return build_scenario(table, selector=selector)


def table_of(source: str | Path) -> dict[str, Any]:
    """A plug-in's task needs no file: its name stands for its default settings."""
    if str(source) not in scenario_names() and not Path(source).is_file():
        from bgswitch.envs.trials import TASKS as TRIAL_TASKS

        if str(source) in TRIAL_TASKS:
            return {"task": str(source)}
    return read_table(scenario_path(source))


def build_scenario(
    table: Mapping[str, Any],
    settings: Mapping[str, Any] | Iterable[str] | None = None,
    selector: Wanted | None = None,
    seed: int | None = None,
) -> Scenario:
    """From a file's content. A fit overrides the file, and the settings override both."""
    values = _copied(dict(table))
    changes = _copied(parse_settings(settings or ()))
    values |= {key: changes.pop(key) for key in ("format", "task") if key in changes}
    kind = task_class(values)
    if values.get("format") == 1:
        values = from_format_1(kind, values)
    values["selector"] = _selector_table(values.get("selector", {}), kind.default_selector)
    for key in "selector", "selector.name":
        if key in changes:
            asked = _selector_table(changes.pop(key), kind.default_selector)
            selector = _selector_kind(asked.pop("name")).parse(asked, "selector.")
    given, fit = (None, None) if selector is None else resolve_selector(selector)
    if given is not None:
        same = values["selector"]["name"] == given.name
        stated = {name: getattr(given, name) for name in given.model_fields_set}
        # Whether the robot learns belongs to the scenario, and every selector has these keys.
        kept = {k: v for k, v in values["selector"].items() if same or k in LEARNING}
        values["selector"] = {**kept, **stated, "name": given.name}
        for key in [f"selector.{name}" for name in stated] if same else ["selector"]:
            _make_people_alike(values, key)
    if fit:
        values = kind.with_fit(values, fit, changes)
    # As with the selector, the file's parameters apply only to the front end that it names.
    agent: Any = values.get("agent")
    named = agent.get("front_end") if isinstance(agent, dict) else None
    if named and changes.get("agent.front_end", named) != named:
        values["agent"] = {key: agent[key] for key in agent.keys() & {"perception"}}
        _make_people_alike(values, "agent")
    for key, value in changes.items():
        _make_people_alike(values, key)
        assign(values, key, value)
    name = values["selector"].pop("name")
    chosen = _selector_kind(name) if given is None else type(given)
    values["selector"] = chosen.parse(values["selector"], "selector.")
    if seed is not None:
        values["seed"] = seed
    return kind.parse(values)


def resolve_selector(wanted: Wanted) -> Resolved:
    """All that a `--selector` stands for. Its file is read once, however often this is used."""
    if isinstance(wanted, Resolved):
        return wanted
    if isinstance(wanted, str) and (fit := find_fit(wanted)):
        return Resolved(selector_from_table(fit.entry["selector"], fit.is_format_1), fit)
    return Resolved(find_selector(wanted), None)


def task_class(table: Mapping[str, Any]) -> type[Scenario]:
    task = str(table.get("task", "foraging"))
    if task in TASKS:
        return resolve_name(TASKS[task])
    from bgswitch.envs.trials import TASKS as TRIAL_TASKS
    from bgswitch.scenarios.trials import scenario_class

    if task not in TRIAL_TASKS:
        hint = suggestion(task, [*TASKS, *TRIAL_TASKS.names()])
        raise InputError(
            f"There is no task {task!r}. {hint} "
            "For one of your own, give its file with --plugin FILE.py."
        )
    return scenario_class(TRIAL_TASKS[task])


def read_table(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"it is larger than {MAX_FILE_BYTES:,} bytes")
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        _require_shallow(table, MAX_KEY_DEPTH)
    except UnicodeDecodeError:
        raise InputError(f"Cannot read {path}: save it as UTF-8 text.") from None
    except RecursionError:
        raise InputError(f"Cannot read {path}: it is nested too deeply.") from None
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {path} as TOML: {error}") from None
    if not table:
        raise InputError(f"{path} has no keys. `bgswitch list foraging` prints a scenario to copy.")
    match table:
        case {"robot": {"urdf": str(name)}} if os.path.isfile(path.parent / name):  # noqa: PTH113
            table["robot"]["urdf"] = str((path.parent / name).absolute())
    return table


def to_toml(scenario: Scenario) -> str:
    """Every key, resolved: running this text repeats the run."""
    table = scenario.model_dump(exclude_none=True)
    table["changes"] = [change.model_dump(exclude_defaults=True) for change in scenario.changes]
    first = {key: table[key] for key in Scenario.model_fields}
    return tomli_w.dumps(first | table)


def _require_shallow(value: Any, depth: int) -> None:
    if depth < 0:
        raise InputError(f"it is nested more than {MAX_KEY_DEPTH} deep")
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            _require_shallow(inner, depth - 1)


def _copied(value: Any) -> Any:
    """Tables and lists anew, so that they can be edited. A user's objects stay the same ones."""
    if isinstance(value, dict):
        return {key: _copied(inner) for key, inner in value.items()}
    return list(map(_copied, value)) if isinstance(value, list) else value


def _make_people_alike(table: dict[str, Any], key: str) -> None:
    """A key that is set holds for everyone, in place of their own values in `people`."""
    part, _, name = key.partition(".")
    people = table.get("people")
    if isinstance(people, dict) and isinstance(people.get(part), dict):
        people[part] = {each: own for each, own in people[part].items() if name not in ("", each)}


def _require_plugins_used(scenario: Scenario) -> None:
    """A file's list of behaviours, even an empty one, takes the place of those of `--plugin`."""
    from bgswitch.agent.behaviour import BEHAVIOURS

    for path, names in BEHAVIOURS.names_by_file().items():
        if not set(names) & set(scenario.channels):
            listed = [getattr(each, "name", each) for each in dict(scenario)["behaviours"]]
            setting = shlex.quote(f"behaviours={json.dumps([*listed, *names], ensure_ascii=False)}")
            raise InputError(
                f"The scenario's `behaviours` names none of those in {path}. "
                f"To add them, give --set {setting}"
            )


def _selector_table(value: Any, default: str) -> dict[str, Any]:
    table = {"name": default, **value} if isinstance(value, dict) else {"name": value}
    if not isinstance(table["name"], str):
        raise InputError(f"selector.name should be a selector's name, not {table['name']!r}.")
    return table


def _selector_kind(name: str) -> type[Selector]:
    if name not in BUILT_IN_SELECTORS and name not in selector_names():
        raise InputError(
            f"There is no selector {name!r}. {suggestion(name, selector_names())} "
            "For one of your own, give its file with --plugin FILE.py, never in a scenario."
        )
    return selector_class(name)
