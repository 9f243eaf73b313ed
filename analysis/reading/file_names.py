"""People's names from their files' names."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from shlex import quote
from typing import NamedTuple

from bgswitch.analysis.reading.cells import listed
from bgswitch.analysis.reading.doubts import Doubt
from bgswitch.common.errors import InputError

BIDS = re.compile(r"sub-[^_.]+")
_SEPARATOR = r"[_\-. ]+"
_RUN = r"\d+|\D+"
_PERSON = re.compile(r"participant|subj(ect)?|sub|pp|ppt|vp|id")
_VISIT = re.compile(r"ses(s|sion)?|run|visit|day|block|part|time|wave|week")
_GROUP = re.compile(r"(group|grp|exp|experiment|study|site)\d*|controls?|ctr?l|patients?|hc|young")
_DATE = re.compile(r"20\d\d([01]\d[0-3]\d\d*)?|\d\dh\d\d")
MOST_YEARS = 2  # more numbers such as 2001 are people's


class Piece(NamedTuple):
    """What stands at one place in all the names."""

    option: str
    """The value of --participant that takes it."""
    values: tuple[str, ...]
    before: str
    """The word before it, if that is always the same."""


def is_asked_for(given: str) -> bool:
    return given in ("file", "folder") or given.startswith("file:")


def names_from_files(files: Sequence[Path], given: str | None) -> dict[Path, str]:
    """The file's name or its `sub-…`, unless `given` asks for a part of it or for its folder."""
    if given not in (None, "file"):
        return {file: _part(file, given) for file in files}
    bids = {file: found[0] for file in files if (found := BIDS.match(file.name))}
    others = [file for file in files if file not in bids]
    if given is None and len(others) > 1:
        _doubt_visits(others)
    unique = len(set(map(_stem, others))) == len(others)
    return bids | {file: _stem(file) if unique else str(file) for file in others}


def _stem(file: Path) -> str:
    return Path(file.name.removesuffix(".gz")).stem


def _part(file: Path, given: str) -> str:
    if given == "folder":
        return file.absolute().parent.name
    asked, parts = given.removeprefix("file:"), re.split(_SEPARATOR, _stem(file))
    if asked.isdecimal():
        name = parts[int(asked) - 1] if 0 < int(asked) <= len(parts) else ""
    else:
        try:
            found = re.search(asked, _stem(file), re.IGNORECASE)
        except re.error as error:
            raise InputError(
                f"--participant {given!r} is no regular expression: {error}."
            ) from None
        name = found[min(found.re.groups, 1)] if found else ""
    if not name:
        raise InputError(f"--participant {given}: {file.name!r} has no part {asked}.")
    return name


def _doubt_visits(files: Sequence[Path]) -> None:
    """Stop if the names can be read as fewer people than files."""
    stems = [_stem(file).casefold() for file in files]
    pieces = list(_pieces(files))
    varied = [piece for piece in pieces if len(set(piece.values)) > 1]
    if len(set(stems)) == 1:
        return
    if len(set(stems)) < len(files):
        folders = tuple(_part(file, "folder").casefold() for file in files)
        varied.append(Piece("folder", folders, "".join(re.findall(r"^[a-z]+", folders[0]))))
    elif not varied or (len(set(varied[0].values)) == len(files) and not _is_a_visit(varied[0])):
        return
    best = max([*varied, pieces[0]], key=_likeness_to_people)
    grouped = any(_GROUP.fullmatch(word) for x in varied for word in (x.before, *x.values))
    people = len(set(best.values))
    option = "file" if people == len(files) or (grouped and len(varied) == 2) else best.option
    ways = [
        f"--participant {quote(piece.option)} makes {len(set(piece.values))} "
        f"({listed(dict.fromkeys(piece.values), 3)})"
        for piece in dict.fromkeys([best, *varied[:3]])
        if len(set(piece.values)) < len(files)
    ]
    raise Doubt(
        f"The {len(files)} files may be several visits of fewer people: {'; '.join(ways)}. If each "
        "file is another person's, give --participant file.",
        participant=option,
    )


def _likeness_to_people(piece: Piece) -> tuple[bool, bool, int]:
    return bool(_PERSON.fullmatch(piece.before)), not _is_a_visit(piece), len(set(piece.values))


def _is_a_visit(piece: Piece) -> bool:
    return bool(_VISIT.fullmatch(piece.before))


def _pieces(files: Sequence[Path]) -> Iterator[Piece]:
    """Parts between separators. One such as `S1Flanker2` is cut again, at its digits."""
    before, start, any_varied = "", "^", False
    parts = zip(*(re.split(_SEPARATOR, _stem(file).casefold()) for file in files), strict=False)
    for place, words in enumerate(parts, 1):
        stamped = all(map(_DATE.fullmatch, words))
        stamped &= len(words[0]) > 4 or len(set(words)) <= MOST_YEARS
        if stamped and any_varied:
            return  # a time stamp tells files apart, and not people
        any_varied |= len(set(words)) > 1
        runs = [re.findall(_RUN, word) for word in words]
        forms = {tuple(run.isdigit() for run in own) for own in runs}
        cut = list(zip(*runs, strict=True)) if len(forms) == 1 else []
        varied = [number for number, values in enumerate(cut) if len(set(values)) > 1]
        labels, shapes = [before, *(values[0] for values in cut)], list(map(_shape, cut))
        if len(varied) < 2:
            yield Piece(f"file:{place}", words, labels[varied[0]] if varied else before)
        else:
            for number in varied:
                first = 0 if number == varied[0] else number
                taken = f"{''.join(shapes[:first])}({''.join(shapes[first : number + 1])})"
                values = tuple("".join(own[first : number + 1]) for own in runs)
                yield Piece(f"file:{start}{taken}", values, labels[number])
        before = words[0] if len(set(words)) == 1 else ""
        start += (re.escape(before) or "[^_. -]+") + "."


def _shape(values: Sequence[str]) -> str:
    if len(set(values)) == 1:
        return re.escape(values[0])
    return "[0-9]+" if values[0].isdigit() else "[^0-9]+"
