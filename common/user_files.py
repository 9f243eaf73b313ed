"""Running a user's Python file, and knowing which of their files a result came from."""

import hashlib
import os
import runpy
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib import invalidate_caches
from pathlib import Path
from typing import Any

# No worker can import a module of this name, so what a file defines travels to workers by value.
PLUGIN_MODULE = "bgswitch_plugin"
PLUGIN_FILES: dict[Path, str] = {}
"""The plug-ins, and the modules and data that they read, each with its digest at that time."""
_opened: ContextVar[list[str] | None] = ContextVar("opened files", default=None)


def run_file(path: Path) -> dict[str, Any]:
    """The names that a plug-in defines. It can import the modules beside it."""
    path = path.resolve()
    with _importing_from(path.parent), _noting_reads() as read:
        defined = runpy.run_path(str(path), run_name=PLUGIN_MODULE)
        modules = modules_in(path.parent)
    data = [each for each in map(Path, read) if _is_data(each.resolve(), path.parent, Path.cwd())]
    PLUGIN_FILES.update({each.resolve(): digest(each) for each in (path, *modules, *data)})
    return defined


def modules_in(folder: Path) -> dict[Path, str]:
    """The files and names of the user's own modules that have been imported from a folder."""
    there = {each.stem for each in folder.iterdir()} - {"bgswitch"}
    found = {}
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] in there and (file := getattr(module, "__file__", None)):
            path = Path(file).resolve()
            if path.is_relative_to(folder) and path.is_file() and not _is_installed(path):
                found[path] = name
    return found


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """The folder comes last, so that no file in it can shadow a library.

    Its modules are forgotten afterwards. So an edited one is read anew, two plug-ins can each
    have a `helpers`, and the modules travel to workers by value, as the plug-in does.
    """
    if any(Path(each).resolve() == folder for each in sys.path):
        yield
        return
    before, no_bytecode = set(sys.modules), sys.dont_write_bytecode
    sys.path.append(str(folder))
    sys.dont_write_bytecode = True  # it would be served for an edit within the same second
    invalidate_caches()
    try:
        yield
    finally:
        packages = {name.partition(".")[0] for name in modules_in(folder).values()} - before
        for name in [name for name in sys.modules if name.partition(".")[0] in packages]:
            del sys.modules[name]
        sys.path.remove(str(folder))
        sys.dont_write_bytecode = no_bytecode


@contextmanager
def _noting_reads() -> Iterator[list[str]]:
    _listen()
    read: list[str] = []
    before = _opened.set(read)
    try:
        yield read
    finally:
        _opened.reset(before)


@cache  # a hook cannot be removed, so there is only ever one
def _listen() -> None:
    def note(event: str, details: tuple[Any, ...]) -> None:
        if event == "open" and (read := _opened.get()) is not None:
            file, _, flags = details
            if not isinstance(file, int) and not flags & (os.O_WRONLY | os.O_RDWR):
                read.append(os.fsdecode(file))

    sys.addaudithook(note)


def _is_data(path: Path, *folders: Path) -> bool:
    """Libraries read their own files too, so only the user's folders count, less what is hidden."""
    inside = [path.relative_to(folder).parts for folder in folders if path.is_relative_to(folder)]
    shown = any(not any(part.startswith((".", "__pycache__")) for part in x) for x in inside)
    return shown and path.suffix != ".py" and path.is_file() and not _is_installed(path)


def _is_installed(path: Path) -> bool:
    packaged = {"site-packages", "dist-packages"} & set(path.parts)
    return bool(packaged) or path.is_relative_to(Path(sysconfig.get_path("stdlib")).resolve())
