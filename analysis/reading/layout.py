"""What a user can say about a file. Whatever is left out is recognised, or asked for."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from numbers import Real
from pathlib import Path
from typing import Any

from bgswitch.common.errors import InputError, require_range, unknown

SECONDS_PER = {"s": 1.0, "ms": 0.001}
MAX_RT = 3600.0  # s
MAX_LAYOUT_BYTES = 1_000_000
REPEATABLE = ("where", "by", "accept")
CHECKS = (
    *("no-errors", "mostly-errors", "omissions"),
    *("no-failed-stops", "no-stops", "mostly-stops", "untimed-responses", "slow-errors"),
)
_SECONDS = ("min_rt", "max_rt", "deadline")


@dataclass(frozen=True)
class Layout:
    """Each field is the command-line option of the same name."""

    rt: str | None = None
    congruency: str | None = None
    correct: str | None = None
    participant: str | None = None
    block: str | None = None
    trial: str | None = None
    repetition: str | None = None
    where: Sequence[str] = ()
    coding: str | None = None
    correct_value: str | None = None
    rt_unit: str | None = None
    task: str | None = None
    min_rt: float = 0.0
    max_rt: float = MAX_RT
    keep_practice: bool = False
    no_header: bool = False
    encoding: str | None = None
    sheet: str | None = None
    by: Sequence[str] = ()
    response: str | None = None
    target: str | None = None
    ssd: str | None = None
    coherence: str | None = None
    reward: str | None = None
    deadline: float | None = None
    skip_after_errors: bool = False
    cue: str | None = None
    withhold: str | None = None
    accept: Sequence[str] = ()

    def __post_init__(self) -> None:
        for field in fields(self):
            if (value := getattr(self, field.name)) is not field.default:
                object.__setattr__(self, field.name, _typed(field.name, value, field.default))
        if self.rt_unit not in (None, *SECONDS_PER):
            raise unknown("--rt-unit", str(self.rt_unit), SECONDS_PER)
        if self.deadline is not None:
            require_range("--deadline, in seconds,", self.deadline, 0.2, 60)
        if unfit := set(self.by) & {"participant", "trial", "correct", "rt", "congruency"}:
            raise InputError(f"--by takes a condition or a group, and {unfit.pop()!r} is neither.")
        for name in set(self.accept) - set(CHECKS):
            raise unknown("check, for --accept,", name, CHECKS)
        require_range("--max-rt, in seconds,", self.max_rt, 0, MAX_RT)
        require_range("--min-rt, in seconds,", self.min_rt, 0, self.max_rt)
        self.filters()

    @classmethod
    def of(cls, given: "Layout | Path | str | None" = None, /, **options: Any) -> "Layout":
        """A layout, or the one that a TOML file keeps, with further options."""
        if given is None or isinstance(given, Layout):
            return (given or cls()).but(**options)
        try:
            require_range("Its size in bytes", Path(given).stat().st_size, 0, MAX_LAYOUT_BYTES)
            table = tomllib.loads(Path(given).read_text("utf-8-sig"))
            kept = cls().but(**{key.replace("-", "_"): value for key, value in table.items()})
        except (OSError, ValueError, RecursionError) as error:
            raise InputError(f"Cannot use the layout {given}: {error}") from None
        return kept.but(**options)

    def but(self, /, **options: Any) -> "Layout":
        """An option replaces the one here. A repeatable one is added to it."""
        names = [field.name for field in fields(self)]
        for name in options.keys() - names:
            raise unknown("option", name, names)
        return replace(self, **merged(self.options(), options))

    def options(self) -> dict[str, Any]:
        """Those that differ from the defaults."""
        values = ((field, getattr(self, field.name)) for field in fields(self))
        return {field.name: value for field, value in values if value != field.default}

    def filters(self) -> list[tuple[str, bool, str]]:
        """Each `--where` as its column, whether matching rows are kept, and its value."""
        parts = [text.partition("=") for text in self.where]
        for column, sign, _ in parts:
            if not sign:
                raise InputError(f"--where takes COLUMN=VALUE or COLUMN!=VALUE, not {column!r}.")
        return [
            (column.removesuffix("!"), not column.endswith("!"), value)
            for column, _, value in parts
        ]


def merged(options: Mapping[str, Any], more: Mapping[str, Any]) -> dict[str, Any]:
    lists = {
        name: tuple(dict.fromkeys([*options.get(name, ()), *_typed(name, more[name], ())]))
        for name in REPEATABLE
        if name in more
    }
    return {**options, **more, **lists}


def _typed(name: str, value: Any, default: Any) -> Any:
    """A column's number, or a code, may be given without quotes."""
    if name in REPEATABLE:
        several = isinstance(value, list | tuple | set)
        return tuple(_text(name, each) for each in (value if several else [value]))
    if isinstance(default, bool):
        fits, rule = value in (True, False), "true or false"
    elif name in _SECONDS:
        fits, rule = isinstance(value, Real) and not isinstance(value, bool), "a number of seconds"
    else:
        return _text(name, value)
    if not fits:
        raise InputError(f"{name} must be {rule}, not {value!r}.")
    return value


def _text(name: str, value: Any) -> str:
    if not isinstance(value, str | Real):
        raise InputError(f"{name} must be text, not {value!r}.")
    return str(value)
