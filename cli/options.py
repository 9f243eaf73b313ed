"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

SELECTOR_HELP = "A selector's name, FILE.py:CLASS for a plug-in, or a fit's fit.json."
SET_HELP = "Change a key. Repeatable."


def _of_one_robot(settings: list[str] | None) -> list[str]:
    if settings:
        from bgswitch.scenarios.settings import parse_settings, require_no_cohort

        require_no_cohort(parse_settings(settings))
    return settings or []


ScenarioName = Annotated[
    str, Argument(metavar="SCENARIO", help="A built-in scenario's name, or a TOML file.")
]
SelectorName = Annotated[str | None, Option("--selector", metavar="NAME", help=SELECTOR_HELP)]
SelectorNames = Annotated[
    list[str] | None, Option("--selector", metavar="NAME", help=SELECTOR_HELP + " Repeatable.")
]
Settings = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help=SET_HELP, callback=_of_one_robot)
]
CohortSettings = Annotated[list[str] | None, Option("--set", metavar="KEY=VALUE", help=SET_HELP)]
QuickTuning = Annotated[bool, Option("--quick", help="A first look, with little tuning.")]
Seed = Annotated[int | None, Option(metavar="N", help="The seed of everything random.")]
Out = Annotated[
    Path | None, Option(metavar="DIR", help="An empty or new folder. Default: one under runs/.")
]
Jobs = Annotated[int | None, Option(metavar="N", help="Local processes. Default: every core.")]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Run on the Dask cluster with this scheduler.")
]
Speed = Annotated[
    float, Option(metavar="X", min=0.01, max=1000, help="The video's speed; 1 is real time.")
]
Height = Annotated[
    int, Option(metavar="PIXELS", help="The video's height: 360, 720, 1080, 1440 or 2160.")
]
FullScreen = Annotated[bool, Option("--full-screen", help="Fill the screen. F11 does so too.")]
Plugins = Annotated[
    list[Path] | None,
    Option("--plugin", metavar="FILE.py", help="Add the parts in a Python file. Repeatable."),
]
Figures = Annotated[
    list[str] | None,
    Option(metavar="pdf|svg", help="Save every figure in this format too. Repeatable."),
]
