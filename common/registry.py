"""Parts by name: built in, installed through an entry point, registered, or in a plug-in file.

A part is a selector, a task, a behaviour and so on. It has a `name`, and it is a subclass or an
instance of its kind's base class.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Generic, TypeVar

from bgswitch.common.errors import InputError, PluginError, suggestion, unknown
from bgswitch.common.user_files import PLUGIN_FILES, PLUGIN_MODULE, run_file

Part = TypeVar("Part")
Result = TypeVar("Result")

KINDS: dict[str, "Registry[Any]"] = {}
"""The registry of each kind that has been imported."""
_registered: list[Any] = []
_parts_by_file: dict[Path, list[Any]] = {}


class Registry(Generic[Part]):
    """The parts of one kind.

    They are subclasses of `base`, or with `instances` its instances. `built_in` gives each name's
    part, or its place as "module:attribute" so that it is imported on first use. `check` is the
    conformance check, or its place: it takes a part and raises a `PluginError` if that is faulty.
    """

    def __init__(
        self,
        kind: str,
        base: type,
        built_in: Mapping[str, Any],
        check: Callable[[Any], object] | str,
        instances: bool = False,
    ) -> None:
        self.kind, self.built_in = kind, built_in
        self.entry_point_group = f"bgswitch.{kind.replace(' ', '_')}s"
        self._base, self._check, self._instances = base, check, instances
        KINDS[kind] = self

    def names(self) -> list[str]:
        others = {*self._entry_points().names, *self.registered()} - self.built_in.keys()
        return [*self.built_in, *sorted(others)]

    def registered(self) -> dict[str, Part]:
        """The parts from `register` and from plug-in files, in the order in which they came."""
        return {part.name: self._own(part) for part in _registered if self._is_part(part)}

    def names_by_file(self) -> dict[Path, list[str]]:
        """For each plug-in that has parts of this kind."""
        files = _parts_by_file.items()
        names = {path: [x.name for x in parts if self._is_part(x)] for path, parts in files}
        return {path: own for path, own in names.items() if own}

    def __contains__(self, name: object) -> bool:
        return name in self.built_in or name in self.names()

    def __getitem__(self, name: str) -> Part:
        """A name never leads to a file."""
        if name in (registered := self.registered()):
            return registered[name]
        if name in self.built_in:
            return _resolved(self.built_in[name])
        if name not in self.names():
            raise InputError(
                f"There is no {self.kind} {name!r}. {suggestion(name, self.names())} "
                "For one of your own, give its file with --plugin FILE.py."
            )
        with _loading(f"the {self.kind} {name!r}"):
            found: Any = self._entry_points()[name].load()
        self._require_part(found, name)
        if not self._instances:
            found.name = name  # the name under which a saved scenario finds it again
        return found

    def from_file(self, path: Path, attribute: str) -> Part:
        """One part of a file, which is not registered."""
        defined = _run(path)
        if attribute not in defined:
            own = [key for key, item in defined.items() if _is_from_a_file(item)]
            raise unknown(f"class, in {path},", attribute, own)
        return self._require_part(defined[attribute], attribute)

    def check(self, part: Part) -> Any:
        """Raises a `PluginError` if the part is faulty. It may return the checks' names."""
        return _resolved(self._check)(part)

    def _is_part(self, item: Any) -> bool:
        if self._instances:
            return isinstance(item, self._base)
        return isinstance(item, type) and issubclass(item, self._base) and item is not self._base

    def _require_part(self, item: Any, label: str) -> Part:
        if not self._is_part(item):
            relation = "an instance" if self._instances else "a subclass"
            raise PluginError(f"{label!r} must be {relation} of {self._base.__name__}.")
        return self._own(item)

    def _own(self, part: Any) -> Part:
        if part.name in self.built_in and part is not _resolved(self.built_in[part.name]):
            raise PluginError(
                f"A plug-in has a built-in {self.kind}'s name, {part.name!r}. Rename it."
            )
        return part

    def _entry_points(self) -> Any:
        from importlib.metadata import entry_points

        return entry_points(group=self.entry_point_group)


def register(part: Part) -> Part:
    """Make a part known by its name. A later part of that name replaces it. Also a decorator."""
    if not isinstance(getattr(part, "name", None), str):
        raise PluginError(f"{part!r} has no name, so it cannot be registered.")
    _registered.append(part)
    return part


def load_plugin(path: Path | str) -> None:
    """Run a file, and register the parts at its top level, alone or in a list.

    Classes that the file only imports, and names that start with an underscore, are left out.
    """
    first = len(_registered)
    for key, value in _run(Path(path)).items():
        for item in value if isinstance(value, list | tuple) else [value]:
            if not key.startswith("_") and _may_be_a_part(item):
                register(item)
    _parts_by_file[Path(path)] = _registered[first:]


@contextmanager
def using_plugins(paths: Iterable[Path | str] = (), parts: Iterable[Any] = ()) -> Iterator[None]:
    """Register files and parts for the length of a block."""
    before = list(_registered)
    tables: list[tuple[Any, Any]] = [(x, dict(x)) for x in (_parts_by_file, PLUGIN_FILES)]
    try:
        _registered.extend(parts)
        for path in paths:
            load_plugin(path)
        yield
    finally:
        _registered[:] = before
        for table, content in tables:
            table.clear()
            table.update(content)


def carrying_plugins(work: Callable[..., Result]) -> Callable[..., Result]:
    """`work` for another process, with the registered parts. That process needs no file."""
    parts = [part for part in _registered if any(kind._is_part(part) for kind in KINDS.values())]
    return partial(_work_with, parts, work) if parts else work


def _work_with(parts: list[Any], work: Callable[..., Result], *arguments: Any) -> Result:
    # Jobs may share a process as threads, so each adds its parts and takes back only those.
    _registered.extend(parts)
    try:
        return work(*arguments)
    finally:
        for part in parts:
            _registered.remove(part)


def _may_be_a_part(item: Any) -> bool:
    kind = item if isinstance(item, type) else type(item)
    ours = any(base.__module__.startswith("bgswitch.") for base in kind.__mro__)
    named = ours and isinstance(getattr(item, "name", None), str)
    return named and (item is not kind or _is_from_a_file(item))


def _is_from_a_file(item: Any) -> bool:
    return getattr(item, "__module__", "") == PLUGIN_MODULE


def _resolved(item: Any) -> Any:
    return resolve_name(item) if isinstance(item, str) else item


def _run(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    with _loading(str(path)):
        return run_file(path)


@contextmanager
def _loading(what: str) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        raise PluginError(f"Loading {what} raised {type(error).__name__}: {error}") from error
