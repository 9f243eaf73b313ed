from typing import Annotated

from typer import Argument

from bgswitch.cli.show import print_table
from bgswitch.common.errors import unknown


def command(
    name: Annotated[str | None, Argument(help="A built-in scenario or a selector.")] = None,
) -> None:
    """List the scenarios and selectors, or print a scenario's file or a selector's parameters."""
    from bgswitch.scenarios.files import scenario_names, scenario_path
    from bgswitch.selection.registry import selector_class, selector_names

    def text(scenario: str) -> str:
        return scenario_path(scenario).read_text(encoding="utf-8")

    if name is None:
        print("Scenarios")
        print_table(
            ("", each, text(each).splitlines()[0].lstrip("# ")) for each in scenario_names()
        )
        print("\nSelectors")
        print_table(("", each, selector_class(each).summary()) for each in selector_names())
    elif name in scenario_names():
        print(text(name), end="")
    elif name in selector_names():
        print_table(
            [("key", "default", "range", "source", "meaning"), *selector_class(name).declarations()]
        )
    else:
        raise unknown("scenario or selector", name, [*scenario_names(), *selector_names()])
