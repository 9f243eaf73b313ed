"""What a piece of work is made from: its options, and the bytes of the files involved."""

import hashlib
import json
import os
import sys
from functools import cache, partial
from pathlib import Path
from typing import Any

import bgswitch
from bgswitch.common.user_files import PLUGIN_FILES, digest, modules_in
from bgswitch.studies.stored import class_name, encode


def options_key(work: Any) -> str:
    """A digest of every value in `work`. Classes and functions count by their names alone."""
    return hashlib.sha256(json.dumps(encode(work, class_name, _named)).encode()).hexdigest()


def files_involved(work: Any) -> dict[str, str]:
    """The names of bgswitch's source and of the user's files, by a digest of each."""
    named = {Path(text) for text in _texts(encode(work, class_name, _named)) if _is_a_file(text)}
    code = {file for thing in users_code(work) if (file := _file_of(thing))}
    beside = {file for folder in {each.parent for each in code} for file in modules_in(folder)}
    files = {path.resolve(): digest(path) for path in named | code | beside} | PLUGIN_FILES
    theirs = {f"{content} {path.name}": path.name for path, content in files.items()}
    return {_own_source(): "bgswitch itself", **theirs}


def users_code(work: Any) -> list[Any]:
    """The classes and functions in `work` that are not bgswitch's."""
    found: dict[int, Any] = {}

    def note(thing: Any) -> str:
        for each in getattr(thing, "__mro__", [_function_of(thing)]):
            home = (getattr(each, "__module__", None) or "").partition(".")[0]
            if home not in ("bgswitch", "builtins", "pydantic", "abc", "typing"):
                found[id(each)] = each
        return ""

    encode(work, cache(note), lambda thing: note(thing) if callable(thing) else "")
    return list(found.values())


@cache  # the source that this process runs, whatever is edited later
def _own_source() -> str:
    root, whole = Path(bgswitch.__file__).parent, hashlib.sha256()
    files = [file for folder in root.iterdir() for file in folder.glob("**/*")]
    for file in sorted(files):
        if file.is_file() and file.suffix and "__pycache__" not in file.parts:
            whole.update(f"{file.relative_to(root).as_posix()} {digest(file)}\n".encode())
    return whole.hexdigest()


def _named(thing: Any) -> Any:
    if isinstance(thing, partial):
        return encode([thing.func, thing.args, thing.keywords], class_name, _named)
    if isinstance(thing, os.PathLike):
        return os.fspath(thing)
    if callable(thing) or type(thing).__repr__ is object.__repr__:  # that would give an address
        return getattr(thing, "__qualname__", type(thing).__qualname__)
    return repr(thing)


def _function_of(thing: Any) -> Any:
    return _function_of(thing.func) if isinstance(thing, partial) else thing


def _file_of(thing: Any) -> Path | None:
    """What is typed into a notebook has none."""
    module = sys.modules.get(getattr(thing, "__module__", ""))
    name = thing.__code__.co_filename if hasattr(thing, "__code__") else None
    name = name or getattr(module, "__file__", None)
    return Path(name).resolve() if name and _is_a_file(name) else None


def _texts(encoded: Any) -> set[str]:
    found, left = set(), [encoded]
    while left:
        value = left.pop()
        if isinstance(value, list | dict):
            left.extend(value.values() if isinstance(value, dict) else value)
        elif isinstance(value, str):
            found.add(value)
    return found


def _is_a_file(text: str) -> bool:
    """Such as a robot's URDF. A word with no suffix is a name, even if a file has it too."""
    return "." in text and os.path.isfile(text)  # noqa: PTH113 - `Path` raises on a long text
