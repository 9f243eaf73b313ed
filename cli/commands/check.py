from typing import Annotated, Any

from typer import Argument

from bgswitch.cli.parts import registries
from bgswitch.common.errors import InputError, unknown
from bgswitch.common.registry import Registry, load_plugin
from bgswitch.common.saved_fit import find_fit

HELP = "A part's name, FILE.py for all its parts, FILE.py:CLASS for a selector, or a fit.json."


def command(part: Annotated[str | None, Argument(help=HELP)] = None) -> None:
    """Run the conformance checks on a part, or on all the parts of --plugin."""
    if part is None or part.endswith(".py"):
        found = _of_plugins(part)
    elif ".py:" in part or find_fit(part):
        from bgswitch.selection import find_selector

        found = [(registries()[0], find_selector(part))]
    elif not (found := [(parts, parts[part]) for parts in registries() if part in parts]):
        raise unknown("part", part, [name for parts in registries() for name in parts.names()])
    for parts, each in found:
        passed = parts.check(each) or [f"all that is asked of a {parts.kind}"]
        print(f"{each.name} passes: {'; '.join(passed)}.")


def _of_plugins(file: str | None) -> list[tuple[Registry[Any], Any]]:
    if file:
        load_plugin(file)
    found = [(parts, each) for parts in registries() for each in parts.registered().values()]
    if not found:
        raise InputError("There is no part to check. Give one's name, or a FILE.py that has some.")
    return found
