"""One robot's trace. It lives in a file, so that memory stays flat however long the run."""

import shutil
import tempfile
import weakref
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy

from bgswitch.common.errors import InputError
from bgswitch.common.jit import Array
from bgswitch.scenarios.scenario import Block

ROWS_AT_ONCE = 4096


class Trace:
    """Rows of a NumPy structured array. `trace["gate"]` is a column and `trace[a:b]` is rows."""

    def __init__(self, file: IO[bytes] | None = None) -> None:
        self._file = file or tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self.dtype: np.dtype[Any] = np.dtype([("time", np.float64)])
        self._start = self._rows = 0

    @classmethod
    def open(cls, path: Path) -> "Trace":
        try:
            trace = cls(path.open("rb"))
            stored = np.load(path, mmap_mode="r", allow_pickle=False)
            if "time" not in (stored.dtype.names or ()) or not stored.size:
                raise ValueError("it holds no trace")
        except (OSError, ValueError, EOFError) as error:
            raise InputError(f"Cannot read {path}: {error}") from None
        trace.dtype, trace._start, trace._rows = stored.dtype, stored.offset, len(stored)
        return trace

    @property
    def columns(self) -> tuple[str, ...]:
        return self.dtype.names or ()

    def __len__(self) -> int:
        return self._rows

    def __getitem__(self, key: str | slice) -> Array:
        if isinstance(key, str):
            return np.concatenate([rows[key].copy() for rows in self.blocks()])
        first, stop, stride = key.indices(self._rows)
        self._file.seek(self._start + first * self.dtype.itemsize)
        data = self._file.read(max(stop - first, 0) * self.dtype.itemsize)
        return np.frombuffer(data, self.dtype)[::stride]

    def blocks(self, rows: int = ROWS_AT_ONCE) -> Iterator[Array]:
        return (self[first : first + rows] for first in range(0, self._rows, rows))

    def thinned(self, most: int) -> Array:
        """Evenly spaced rows, at most `most` of them."""
        stride = -(-self._rows // most)
        size = stride * max(ROWS_AT_ONCE // stride, 1)
        return np.concatenate([rows[::stride].copy() for rows in self.blocks(size)])

    def append(self, block: Block) -> None:
        """Add the first lane of `block`. All but the time is kept in single precision."""
        if not self._rows:
            self.dtype = np.dtype(
                [
                    (
                        name,
                        np.float32 if name != "time" and values.dtype == float else values.dtype,
                        values.shape[2:],
                    )
                    for name, values in block.items()
                ]
            )
        rows = np.empty(len(block["time"]), self.dtype)
        for name, values in block.items():
            rows[name] = values[:, 0]
        self._file.seek(0, 2)
        self._file.write(rows.tobytes())
        self._rows += len(rows)

    def save(self, path: Path) -> None:
        """Write a `.npy` file, which `numpy.load` opens."""
        header = {"descr": npy.dtype_to_descr(self.dtype), "fortran_order": False}
        with path.open("wb") as file:
            npy.write_array_header_2_0(file, {**header, "shape": (self._rows,)})
            self._file.seek(self._start)
            shutil.copyfileobj(self._file, file)
