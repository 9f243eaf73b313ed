"""The `bgswitch` command: finds the commands, and turns faults into one message each."""

import pkgutil
import sys
from importlib import import_module

import typer

from bgswitch.cli import commands
from bgswitch.common.errors import InputError

app = typer.Typer(
    help="The basal ganglia and its rivals as action selectors of a simulated robot.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for module in pkgutil.iter_modules(commands.__path__):
    app.command(module.name)(import_module(f"{commands.__name__}.{module.name}").command)


def main(arguments: list[str] | None = None) -> None:
    try:
        app(arguments, prog_name="bgswitch")
    except (InputError, OSError) as error:
        print(f"bgswitch: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
