"""Result files that are never overwritten and never look finished before they are."""

import json
import math
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from importlib.metadata import version
from itertools import count
from pathlib import Path
from typing import Any

from bgswitch.common.errors import InputError

FORMAT = 1
UNFINISHED = "unfinished"
RUNS = Path("runs")


def new_folder(out: Path | str | None, name: str) -> Path:
    """Where results go: `out`, or else a folder under `runs/` that nobody else has."""
    if out is not None:
        return Path(out)
    stem = f"{datetime.now():%Y%m%d-%H%M%S}-{name}"
    for attempt in count(1):
        folder = RUNS / (stem if attempt == 1 else f"{stem}-{attempt}")
        with suppress(FileExistsError):
            folder.mkdir(parents=True)
            break
        if not folder.parent.is_dir():
            raise InputError("Results go under 'runs', which is a file here. Give --out.")
    return folder


@contextmanager
def claiming(folder: Path) -> Iterator[Path]:
    """Claim a new or empty `folder`, and yield a place inside it that is removed afterwards."""
    staging = folder / UNFINISHED
    in_use = InputError(f"The output folder {folder} is in use. Choose another, or empty it.")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise in_use
    ours = not folder.exists() or folder.parent == RUNS
    try:
        staging.mkdir(parents=True)
    except FileExistsError:
        raise in_use from None
    try:
        yield staging
    finally:
        shutil.rmtree(staging)
        if ours and not any(folder.iterdir()):
            folder.rmdir()


@contextmanager
def writing(folder: Path) -> Iterator[Path]:
    """Like `claiming`, and on success the files move up into `folder`."""
    with claiming(folder) as staging:
        yield staging
        # Readers take the JSON file as the sign of a whole result, so it arrives last.
        for file in sorted(staging.iterdir(), key=lambda file: file.suffix == ".json"):
            file.rename(folder / file.name)


def to_json(content: Any) -> str:
    """Standard JSON: NumPy values become plain ones, and NaN becomes null."""
    return json.dumps(_plain(content), indent=2, ensure_ascii=False, allow_nan=False)


def write_json(path: Path, content: dict[str, Any]) -> None:
    """Write `content`, stamped with the format's and the package's versions."""
    stamped = {"format": FORMAT, "version": version("bgswitch"), **content}
    path.write_text(to_json(stamped) + "\n", encoding="utf-8")


def read_json(path: Path) -> dict[str, Any]:
    """Read what `write_json` wrote."""
    try:
        content = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(f"Cannot read {path}: {error}") from None
    if not isinstance(content, dict) or not isinstance(content.get("format"), int):
        raise InputError(f"{path} was not written by bgswitch: it has no 'format' number.")
    if content["format"] > FORMAT:
        raise InputError(f"{path} has format {content['format']}. Upgrade bgswitch to open it.")
    return content


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
