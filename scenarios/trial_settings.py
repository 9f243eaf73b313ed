"""The tables `agent`, `differences` and `people` of a reaction-time scenario."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, ConfigDict, Field, model_validator

from bgswitch.agent.front_ends import FRONT_ENDS, FrontEnd, make_front_end
from bgswitch.agent.trial_batch import Model
from bgswitch.common.errors import InputError, unknown
from bgswitch.common.parameters import Parameters, option
from bgswitch.envs.trials import Delays
from bgswitch.selection.registry import SELECTORS

PARTS = ("agent", "selector", "delays")
"""The table of each part of a `Model`."""
Part = Literal["agent", "selector", "delays"]
Differences = dict[Part, dict[str, Annotated[float, Field(ge=0, le=3)]]]


def _with_a_value_for_each(people: dict[str, dict[str, list[float]]]) -> Any:
    sizes = {len(values) for columns in people.values() for values in columns.values()}
    if len(sizes) > 1 or 0 in sizes:
        raise ValueError(
            f"each key needs one value for each person, but they have {sorted(sizes)}."
        )
    return {part: columns for part, columns in people.items() if columns}


People = Annotated[dict[Part, dict[str, list[float]]], AfterValidator(_with_a_value_for_each)]


class AgentSettings(Parameters):
    """Any other key is a parameter of the front end."""

    model_config = ConfigDict(extra="allow")

    front_end: str = option("", "what turns the stimulus into saliences; each task has its own")
    perception: Literal["features", "camera"] = option("features", "be told, or read the pixels")

    @model_validator(mode="before")
    @classmethod
    def _with_every_parameter(cls, given: Any) -> Any:
        name = given.get("front_end") if isinstance(given, dict) else None
        if not isinstance(name, str):
            return given
        valid = [*cls.model_fields, *FRONT_ENDS[name].model_fields]
        for key in given.keys() - valid:
            raise unknown(f"{name} key", f"agent.{key}", [f"agent.{each}" for each in valid])
        theirs = {key: value for key, value in given.items() if key not in cls.model_fields}
        return given | make_front_end(name, **theirs).model_dump(exclude_none=True)

    def make_front_end(self) -> FrontEnd:
        return make_front_end(self.front_end, **(self.model_extra or {}))


def require_known(differences: Differences, model: Model) -> None:
    """A key of another front end or selector is allowed, so that either can be swapped."""
    parts: dict[str, tuple[type[Parameters], Any]] = {
        "agent": (type(model.front_end), FRONT_ENDS),
        "selector": (type(model.selector), SELECTORS),
        "delays": (Delays, None),
    }
    for part, spreads in differences.items():
        kind, registry = parts[part]
        for key in (key for key in spreads if not _is_number(kind, key)):
            others = (registry[name] for name in registry.built_in) if registry else ()
            if not any(_is_number(other, key) for other in others):
                valid = [f"{part}.{name}" for name in kind.model_fields if _is_number(kind, name)]
                raise unknown("number to differ in", f"{part}.{key}", valid)


def require_spread(part: str, key: str, model: Model, people: Mapping[Any, Any]) -> None:
    """Refuse a key of `differences` in which this model's people would not differ."""
    own: Any = model[PARTS.index(part)]
    if not _is_number(type(own), key):
        valid = [f"{part}.{name}" for name, _ in own if _is_number(type(own), name)]
        raise unknown(f"number of {own.name} to differ in:", f"{part}.{key}", valid)
    if not any(people.get(part, {}).get(key, [getattr(own, key)])):
        raise InputError(
            f"differences.{part}.{key} multiplies {part}.{key}, which is 0. Set that too."
        )


def _is_number(kind: type[Parameters], key: str) -> bool:
    return key in kind.model_fields and kind.model_fields[key].annotation is float
