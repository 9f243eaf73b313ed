"""Front ends by name."""

from pkgutil import resolve_name
from typing import Any

from bgswitch.agent.front_ends.front_end import FrontEnd
from bgswitch.common.errors import unknown

BUILT_IN = {
    "cohen": "cohen:Cohen",
    "model-1": "model_1:Model1",
    "model-2": "model_2:Model2",
    "cm-network": "flanker:ConflictMonitoring",
    "eb-network": "flanker:Expectancy",
}


def front_end_names() -> list[str]:
    return list(BUILT_IN)


def front_end_class(name: str) -> type[FrontEnd]:
    if name not in BUILT_IN:
        raise unknown("front end", name, BUILT_IN)
    return resolve_name(f"bgswitch.agent.front_ends.{BUILT_IN[name]}")


def make_front_end(name: str, /, **parameters: Any) -> FrontEnd:
    return front_end_class(name).parse(parameters, "agent.")
