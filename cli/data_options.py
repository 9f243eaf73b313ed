"""The options with which `analyze` and `fit` read people's files."""

import inspect
import os
import shlex
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import wraps
from glob import escape, glob
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Context, Option

from bgswitch.common.errors import InputError

if TYPE_CHECKING:
    from bgswitch.analysis.reading import Data

Files = Annotated[
    list[Path],
    Argument(metavar="FILE...", help="CSV, TSV, text, JSON, xlsx or R files, gzipped or not."),
]
_TEXT = str | None
_OPTIONS: dict[str, tuple[Any, str | None, str]] = {
    "layout": (Path | None, "FILE.toml", "A file that keeps any of the options below."),
    "rt": (_TEXT, "COL", "The column of reaction times; A+B if some are in a second one."),
    "congruency": (_TEXT, "COL", "The column of congruent, incongruent or neutral."),
    "correct": (_TEXT, "COL", "The column of correctness or of errors; 'all' if all are correct."),
    "participant": (
        _TEXT,
        "COL",
        "The column of participants (A+B for two), 'folder', 'file' for files' names, or file:N or "
        "file:REGEX for a part of them.",
    ),
    "block": (_TEXT, "COL", "The column of blocks."),
    "trial": (_TEXT, "COL", "The column of trial numbers. Default, or 'rows': the rows' order."),
    "repetition": (_TEXT, "COL", "The column of each block's repetition rate."),
    "response": (_TEXT, "COL", "The column of the keys that were pressed."),
    "target": (_TEXT, "COL", "The column of the correct keys."),
    "ssd": (_TEXT, "COL", "The column of stop-signal delays."),
    "withhold": (_TEXT, "COL=VALUE", "What marks the stop trials or no-go trials."),
    "coherence": (_TEXT, "COL", "The column of the dots' coherence."),
    "reward": (_TEXT, "COL", "The column of rewards."),
    "cue": (_TEXT, "COL", "The column of the pair on offer in learning (A+B for two), or 'none'."),
    "by": (list[str] | None, "COL", "Compare this column's conditions or groups. Repeatable."),
    "where": (list[str] | None, "COL=VALUE", "Keep matching rows; also COL!=VALUE. Repeatable."),
    "coding": (_TEXT, "CODES", "What congruency codes mean, as in 0=incongruent,1=congruent."),
    "correct_value": (_TEXT, "VALUE", "The value that marks a correct response."),
    "rt_unit": (_TEXT, "s|ms", "The unit of the reaction times."),
    "task": (_TEXT, "NAME", "colour or word (Stroop), flanker, simon, choice, or any other task."),
    "min_rt": (float | None, "SECONDS", "Leave out faster trials."),
    "max_rt": (float | None, "SECONDS", "Leave out slower trials."),
    "deadline": (float | None, "SECONDS", "The time to respond. Slower trials are omissions."),
    "skip_after_errors": (bool, None, "Leave out each trial that follows an error."),
    "keep_practice": (bool, None, "Count practice trials too."),
    "accept": (list[str] | None, "CHECK", "Go on although this check fails. Repeatable."),
    "no_header": (bool, None, "The file has no header: its columns are 1, 2, 3 and so on."),
    "encoding": (_TEXT, "NAME", "The text's encoding, if it is not Unicode, such as cp1252."),
    "sheet": (_TEXT, "NAME", "The sheet of a workbook, or the data frame of an R file."),
}


def with_data_options(command: Callable[..., None]) -> Callable[..., None]:
    """Put the options above in the place of `command`'s parameter `layout`, a dict of them."""

    @wraps(command)
    def wrapped(context: Context, **arguments: Any) -> None:
        from bgswitch.analysis.reading import Layout
        from bgswitch.analysis.reading.doubts import Refusal

        given = {name: arguments.pop(name) for name in _OPTIONS}
        given = {name: x for name, x in given.items() if x is not None and x is not False}
        try:
            command(**arguments, layout=Layout.of(given.pop("layout", None), **given).options())
        except Refusal as refusal:
            again = shlex.join(_command_line(context, refusal.options))
            raise InputError(refusal.with_remedy("this command", again)) from None

    own = inspect.signature(command).parameters
    parameters = {name: each for name, each in own.items() if name != "layout"}
    keyword = inspect.Parameter.KEYWORD_ONLY
    parameters["context"] = inspect.Parameter("context", keyword, annotation=Context)
    for name, (kind, metavar, meaning) in _OPTIONS.items():
        option = Option("--" + name.replace("_", "-"), metavar=metavar, help=meaning)
        parameters[name] = inspect.Parameter(
            name,
            keyword,
            default=False if kind is bool else None,
            annotation=Annotated[kind, option],
        )
    wrapped.__signature__ = inspect.Signature(list(parameters.values()))  # type: ignore[attr-defined]
    wrapped.__annotations__ = {name: each.annotation for name, each in parameters.items()}
    return wrapped


def _command_line(context: Context, more: Mapping[str, Any]) -> Iterator[str]:
    """The words of the command that is running, with more options."""
    from bgswitch.analysis.reading.layout import merged

    values = merged({name: x for name, x in context.params.items() if x is not None}, more)
    yield from (*context.command_path.split(), *_shortened(list(map(str, values.pop("files")))))
    for parameter in context.command.params:
        value = values.get(str(parameter.name), parameter.default)
        if value is True:
            yield parameter.opts[0]
        elif value != parameter.default:
            for each in value if isinstance(value, list | tuple) else [value]:
                yield from (parameter.opts[0], str(each))


def _shortened(files: list[str]) -> list[str]:
    """A pattern for many files, if it matches just those."""
    start, end = os.path.commonprefix(files), Path(files[0]).suffix  # noqa: RUF071
    pattern = f"{escape(start)}*{escape(end)}"
    return [pattern] if len(files) > 3 and set(glob(pattern)) == set(files) else files  # noqa: PTH207


def read(files: list[Path], layout: dict[str, Any]) -> "Data":
    """Read the files, and say on the error stream what was taken for what."""
    from bgswitch.analysis.reading import Layout, read_trials

    data = read_trials(files, Layout(**layout))
    print("\n".join(data.notes), file=sys.stderr)
    return data
