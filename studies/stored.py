"""Results as JSON and back. Unlike a pickle, the text can neither import nor call anything.

Plain values, arrays and tables are stored whole. A dataclass, a named tuple, a set of parameters
or an `InputError` is stored as its class's name and its fields, and is rebuilt only if this
program has that class already.
"""

import json
import sys
from base64 import b64decode, b64encode
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
import pandas as pd

from bgswitch.common.errors import InputError
from bgswitch.common.parameters import Parameters


def dumps(value: Any) -> str:
    return json.dumps(encode(value, class_name, _refuse))


def loads(text: str | bytes) -> Any:
    return json.loads(text, object_hook=_decode)


def encode(value: Any, name: Callable[[type], str], other: Callable[[Any], Any]) -> Any:
    """For JSON. `name` gives the text for a class, and `other` stands for what is unknown here."""

    def each(items: Any) -> list[Any]:
        return [encode(item, name, other) for item in items]

    kind = type(value)
    if isinstance(value, np.generic):
        return value.item()
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, list):
        return each(value)
    if isinstance(value, dict):
        return {"dict": [each(value), each(value.values())]}
    if isinstance(value, np.ndarray):
        cells = each(value.flat) if value.dtype == object else b64encode(value.tobytes()).decode()
        return {"array": [value.dtype.str, value.shape, cells]}
    if isinstance(value, pd.Series):
        return {"series": each([value.to_numpy(), list(value.index), value.name])}
    if isinstance(value, pd.DataFrame):
        return {"table": each([{key: value[key].to_numpy() for key in value}, list(value.index)])}
    if isinstance(value, InputError):
        return {"object": [name(kind), *each([{"message": str(value)}])]}
    if isinstance(value, Parameters):
        return {"object": [name(kind), *each([dict(value)])]}
    if is_dataclass(kind) or hasattr(kind, "_fields"):
        return {"object": [name(kind), *each([{key: getattr(value, key) for key in _keys(kind)}])]}
    return {"tuple": each(value)} if isinstance(value, tuple) else other(value)


def _decode(tagged: dict[str, Any]) -> Any:
    match tagged:
        case {"tuple": items}:
            return tuple(items)
        case {"dict": [keys, values]}:
            return dict(zip(keys, values, strict=True))
        case {"array": [kind, shape, str(cells)]}:
            return np.frombuffer(bytearray(b64decode(cells)), kind).reshape(shape)
        case {"array": [_, shape, cells]}:
            return np.fromiter(cells, object).reshape(shape)
        case {"series": [values, index, name]}:
            return pd.Series(values, index, name=name)
        case {"table": [columns, index]}:
            return pd.DataFrame(columns, index)
        case {"object": [str(name), dict(values)]}:
            return _rebuild(name, values)
    raise ValueError(f"not a stored value: {list(tagged)}")


def _rebuild(name: str, values: dict[str, Any]) -> Any:
    for kind in reversed([*_family(Parameters), *_family(InputError)]):
        if class_name(kind) == name:
            return kind.parse(values) if issubclass(kind, Parameters) else kind(values["message"])
    module, _, attribute = name.partition(":")
    ours = module.startswith("bgswitch.") and module in sys.modules
    kind = vars(sys.modules[module]).get(attribute) if ours else None
    if isinstance(kind, type) and issubclass(kind, tuple) and hasattr(kind, "_fields"):
        return tuple.__new__(kind, [values[key] for key in _keys(kind)])
    if isinstance(kind, type) and is_dataclass(kind):
        made = object.__new__(kind)
        for key in _keys(kind):
            object.__setattr__(made, key, values[key])
        return made
    raise ValueError(f"{name} is not a class of results")


def _keys(kind: Any) -> list[str]:
    return [field.name for field in fields(kind)] if is_dataclass(kind) else list(kind._fields)


def _family(kind: Any) -> list[Any]:
    return [kind, *(each for child in kind.__subclasses__() for each in _family(child))]


def class_name(kind: type) -> str:
    return f"{kind.__module__}:{kind.__qualname__}"


def _refuse(value: Any) -> Any:
    raise TypeError(f"A job's result cannot hold a {type(value).__name__}.")
