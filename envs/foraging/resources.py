"""Resources: a need, the troughs that lower it, and the behaviour that goes to them.

Food and water are declared here, and nothing else knows them from a user's resources.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator

from bgswitch.common import palette
from bgswitch.common.errors import InputError
from bgswitch.common.parameters import Parameters, chosen, option
from bgswitch.envs.foraging.layout import CAUGHT, RANGES, RAYS, STATE

MAX_NEEDS, MAX_RESOURCES, MAX_TROUGHS = 8, 16, 16
REGROWTH = 0.005
# These already name a column of the trace, a sense, a fate or a measure.
TAKEN = {
    *(STATE.names or ()),
    *("time", "salience", "gate", "stock", "dropout", "threat", "ranges", "steer", "alive", "meal"),
    *("flee", "explore", "rest"),
}


def _fit_for_a_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,23}", name):
        raise ValueError(
            f"a name is a letter and up to 23 more letters, digits, - or _, not {name[:40]!r}."
        )
    if name in TAKEN or name.startswith("signal_") or name.endswith("_intake"):
        raise ValueError(f"the name {name!r} is taken. Choose another.")
    return name


def _fit_for_a_colour(colour: str) -> str:
    if not re.fullmatch(r"#[0-9A-Fa-f]{6}", colour):
        raise ValueError(f"a colour is written as in '#E69F00', not {colour[:40]!r}.")
    return colour


Name = Annotated[str, AfterValidator(_fit_for_a_name)]
Position = tuple[float, float]
Troughs = Annotated[tuple[Position, ...], Field(min_length=1, max_length=MAX_TROUGHS)]


class Resource(Parameters):
    name: Name = Field(description="what it is called; `food` or `water` amends that one")
    need: Name | None = option(None, "the need that it lowers; resources may share one")
    behaviour: Name | None = option(None, "the behaviour that goes to it and takes it")
    at: Troughs | None = option(None, "[x, y] of each of its troughs")
    start: float = chosen(0.4, 0, 0.99, "the need at the start")
    rate: float = chosen(0.005, 0, 1, "how fast the need rises at rest", "1/s")
    fatal: bool = option(True, "whether the robot dies when the need reaches 1")
    intake: float | None = chosen(
        None, 0, 10, "how fast a full trough lowers the need; by default `needs.intake_rate`", "1/s"
    )
    later_intake: float | None = chosen(None, 0, 10, "`intake` in the run's second half", "1/s")
    capacity: float | None = chosen(
        None, 0.01, 1000, "how much need one trough can lower; by default it never runs out"
    )
    regrowth: float = chosen(REGROWTH, 0, 1, "the share of `capacity` that grows back", "1/s")
    size: float = chosen(1.0, 0.01, 1, "how large a full trough looks, which scales its bid")
    danger: float = chosen(0.0, 0, 100, "the rate of being caught while feeding on it", "1/s")
    away: float | None = chosen(
        None,
        0.1,
        10_000,
        "mean time for which its troughs are gone; by default they never are",
        "s",
    )
    stay: float | None = chosen(None, 0.1, 10_000, "how long they are there in between", "s")
    colour: Annotated[str, AfterValidator(_fit_for_a_colour)] | None = option(
        None, "as in `#E69F00`; by default a spare one"
    )

    @model_validator(mode="after")
    def _comes_back(self) -> Self:
        if (self.away is None) != (self.stay is None):
            raise ValueError("give both `away` and `stay`, or neither.")
        return self


class Needs(Parameters):
    hunger: float = chosen(0.4, 0, 0.99, "at the start; the robot dies at 1")
    thirst: float = chosen(0.4, 0, 0.99, "at the start; the robot dies at 1")
    hunger_rate: float = chosen(0.005, 0, 1, "how fast hunger rises at rest", "1/s")
    thirst_rate: float = chosen(0.005, 0, 1, "how fast thirst rises at rest", "1/s")
    intake_rate: float = chosen(0.1, 0, 10, "how fast feeding lowers a need", "1/s")


# Each built-in resource's need, behaviour, and column of intake in the trace.
BUILT_IN = {"food": ("hunger", "eat", "eaten"), "water": ("thirst", "drink", "drunk")}
OF_THE_NEED = {"start", "rate", "fatal"}


@dataclass(frozen=True)
class Supply:
    """A resource with all its values, and its places in the arrays."""

    name: str
    need: str
    behaviour: str
    at: tuple[Position, ...]
    intake: float
    later_intake: float
    capacity: float
    """0 if it never runs out."""
    regrowth: float
    size: float
    danger: float
    away: float
    """0 if it never goes."""
    stay: float
    colour: str
    column: str
    sensed_at: int
    troughs: range
    """Where its troughs stand in a list of all troughs."""


@dataclass(frozen=True)
class Need:
    name: str
    start: float
    rate: float
    fatal: bool
    colour: str
    sensed_at: int
    fate: int


class Inventory:
    """A task's needs and supplies. Users' own follow the first 27 numbers of an observation."""

    def __init__(self, arena: Any, needs: Needs, resources: Sequence[Resource]) -> None:
        declared = _declared(arena, needs, resources)
        spare = iter(palette.spare(len(declared)))
        colours = {
            each.name: each.colour or palette.BEHAVIOUR.get(str(each.behaviour)) or next(spare)
            for each in declared
        }
        owners = {each.need: each for each in reversed(declared)}
        first = [each for each in declared if owners[each.need] is each]
        own, end = len(BUILT_IN), RANGES + RAYS
        self.needs = tuple(
            Need(
                *(str(each.need), each.start, each.rate, each.fatal, colours[each.name]),
                sensed_at=n if n < own else end + n - own,
                fate=n + 1 + (n + 1 >= CAUGHT),
            )
            for n, each in enumerate(first)
        )
        end += len(first) - own
        firsts = list(accumulate((len(each.at or ()) for each in declared), initial=0))
        self.supplies = tuple(
            Supply(
                *(each.name, str(each.need), str(each.behaviour), each.at or ()),
                intake=(intake := needs.intake_rate if each.intake is None else each.intake),
                later_intake=intake if each.later_intake is None else each.later_intake,
                capacity=each.capacity or 0,
                regrowth=each.regrowth,
                size=each.size,
                danger=each.danger,
                away=each.away or 0,
                stay=each.stay or 0,
                colour=colours[each.name],
                column=BUILT_IN[each.name][2] if n < own else f"{each.name}_intake",
                sensed_at=own + 3 * n if n < own else end + 3 * (n - own),
                troughs=range(firsts[n], firsts[n + 1]),
            )
            for n, each in enumerate(declared)
        )
        self.owners = tuple(each for each in self.supplies for _ in each.at)
        """The supply of each trough, in a list of all troughs."""
        self.first_troughs = {each.name: each.troughs.start for each in self.supplies}
        self.observation_size = end + 3 * (len(declared) - own)
        self.action_size = 2 + len(declared)
        names = [need.name for need in self.needs]
        self.fates = ("alive", *names[: CAUGHT - 1], "predator", *names[CAUGHT - 1 :])

    def need_of(self, supply: Supply) -> Need:
        return next(need for need in self.needs if need.name == supply.need)


def require_regrowth_counts(resources: Sequence[Resource]) -> None:
    """For a new run. A stored one that has such a key must still open."""
    for each in resources:
        if each.regrowth != REGROWTH and not each.capacity:
            raise InputError(
                f"resources.{each.name}.regrowth does nothing without a `capacity` to run out."
            )


def inherited_keys(resources: Sequence[Resource]) -> list[set[str]]:
    """For each resource, the keys whose values come from another declaration."""
    needs, keys = {need for need, _, _ in BUILT_IN.values()}, []
    for each in resources:
        if each.name in BUILT_IN:
            keys.append({"need", "behaviour", "at", "start", "rate"})
        else:
            keys.append(OF_THE_NEED if each.need in needs else set())
            needs.add(str(each.need))
    return keys


def _declared(arena: Any, needs: Needs, resources: Sequence[Resource]) -> list[Resource]:
    given = {each.name: each for each in resources}
    if len(given) < len(resources):
        raise ValueError("two resources have the same name. List all of one's troughs in `at`.")
    for each, inherited in zip(resources, inherited_keys(resources), strict=True):
        _require_own_keys(each, inherited)
    declared = [
        given.pop(name, Resource(name=name)).but(
            need=need,
            behaviour=behaviour,
            at=getattr(arena, name),
            start=getattr(needs, need),
            rate=getattr(needs, f"{need}_rate"),
        )
        for name, (need, behaviour, _) in BUILT_IN.items()
    ]
    declared += given.values()
    _require_distinct(declared)
    return declared


def _require_own_keys(resource: Resource, inherited: set[str]) -> None:
    name, clashes = resource.name, sorted(inherited & resource.model_fields_set)
    if clashes and name in BUILT_IN:
        need = BUILT_IN[name][0]
        raise ValueError(
            f"the resource {name!r} cannot have the key {clashes[0]!r}. "
            f"It has arena.{name}, needs.{need} and needs.{need}_rate."
        )
    if clashes:
        raise ValueError(
            f"the resource {name!r} cannot have the key {clashes[0]!r}, "
            f"since the need {resource.need!r} is declared before it."
        )
    for key in {"need", "behaviour", "at"} - inherited:
        if getattr(resource, key) is None:
            raise ValueError(f"the resource {name!r} must have `need`, `behaviour` and `at`.")


def _require_distinct(declared: Sequence[Resource]) -> None:
    needs, behaviours = {each.need for each in declared}, [each.behaviour for each in declared]
    if len(needs) > MAX_NEEDS:
        raise ValueError(f"there can be {MAX_NEEDS} needs at most, not {len(needs)}.")
    columns = {column for _, _, column in BUILT_IN.values()}
    for each in declared:
        if behaviours.count(each.behaviour) > 1:
            raise ValueError(f"each resource needs its own behaviour; two have {each.behaviour!r}.")
        if each.name in needs:
            raise ValueError(f"{each.name!r} cannot name both a resource and a need.")
        if each.need in columns:
            raise ValueError(f"the name {each.need!r} is taken. Choose another.")
