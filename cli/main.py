"""The `bgswitch` command: finds the commands, and turns faults into one message each."""

import pkgutil
import sys
from collections.abc import Callable
from functools import wraps
from importlib import import_module
from inspect import Parameter, signature
from io import TextIOWrapper
from typing import Any

import typer

from bgswitch.cli import commands, options
from bgswitch.common.errors import InputError
from bgswitch.common.output import figures_also_as
from bgswitch.common.registry import using_plugins

NO_FIGURES = ("play", "replay", "simulate")


def _with_shared_options(command: Callable[..., None]) -> Callable[..., None]:
    """The command, with the option --plugin, and with --figures if it saves figures."""

    @wraps(command)
    def extended(
        plugin: options.Plugins = None, figures: options.Figures = None, **arguments: Any
    ) -> None:
        with using_plugins(plugin or ()), figures_also_as(*figures or ()):
            command(**arguments)

    own = signature(command)
    shared = {"plugin": options.Plugins}
    draws = "out" in own.parameters and command.__module__.rpartition(".")[2] not in NO_FIGURES
    shared |= {"figures": options.Figures} if draws else {}
    extra = [
        Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=kind)
        for name, kind in shared.items()
    ]
    vars(extended)["__signature__"] = own.replace(parameters=[*own.parameters.values(), *extra])
    extended.__annotations__ = {**command.__annotations__, **shared}
    return extended


app = typer.Typer(
    help="The basal ganglia and its rivals as action selectors of a simulated robot.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for module in pkgutil.iter_modules(commands.__path__):
    app.command(module.name)(
        _with_shared_options(import_module(f"{commands.__name__}.{module.name}").command)
    )


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a pipe on Windows has no "λ"
    try:
        app(arguments, prog_name="bgswitch")
    except (InputError, OSError) as error:
        print(f"bgswitch: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
