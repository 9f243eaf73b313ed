"""Any number of files as one table, in the layout of `trials.csv`."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from bgswitch.analysis.reading import rows
from bgswitch.analysis.reading.cells import listed
from bgswitch.analysis.reading.files import read_table
from bgswitch.analysis.reading.layout import Layout
from bgswitch.analysis.reading.one_file import OWN_COLUMNS, FileReader
from bgswitch.common.errors import InputError, require_range
from bgswitch.common.progress import progress

MAX_FILES = 10_000
MAX_TRIALS = 20_000_000
FAR = 3  # interquartile ranges beyond a quartile: Tukey's "far out"


@dataclass(frozen=True)
class Data:
    trials: pd.DataFrame
    notes: list[str]
    """What was taken for what, and what was left out."""


def read_trials(paths: Sequence[Path | str], layout: Layout | None = None) -> Data:
    layout, files = layout or Layout(), [Path(path) for path in paths]
    require_range("The number of files", len(files), 1, MAX_FILES)
    for path, count in Counter(file.resolve() for file in files).items():
        if count > 1:
            raise InputError(f"{path} is given twice.")
    parts, unselected, total = [], "", 0
    notes: Counter[str] = Counter()
    skipped: Counter[str] = Counter()
    stems = Counter(file.stem for file in files)
    for number, file in enumerate(progress(files, "Reading")):
        try:
            table = read_table(file, layout)
            wanted = rows.selected(table, layout)
            if not wanted.any():
                unselected = f"{file}: {rows.nothing_selected(table, layout)}"
                notes[unselected] += 1
                continue
            reader = FileReader(file, table, layout)
            part = reader.trials(wanted).assign(file=number)
        except InputError as error:
            raise InputError(f"{file}: {error}") from None
        if part["participant"].isna().any():
            part["participant"] = _name_in(file, stems[file.stem] > 1)
        parts.append(part)
        require_range("The number of trials", total := total + len(part), 1, MAX_TRIALS)
        notes.update(reader.notes)
        skipped.update(reader.skipped)
    if not parts:
        raise InputError(unselected)
    said = [n if count == len(parts) else f"{n} [{count} file(s)]" for n, count in notes.items()]
    said += [f"left out: {count:,} rows that {why}" for why, count in skipped.items() if count]
    joined = pd.concat(parts, ignore_index=True)
    if len(parts) > 1:
        said.append(f"{len(parts)} files hold {joined['participant'].nunique()} participant(s)")
    trials = _trimmed(_in_blocks(joined), layout, said)
    extras = [name for name in ("repetition", "mode") if name in trials]
    trials[extras] = trials[extras].fillna("")
    return Data(trials[OWN_COLUMNS + extras].reset_index(drop=True), said + _warnings(trials))


def _name_in(file: Path, with_folder: bool) -> str:
    if bids := re.match(r"sub-[^_.]+", file.name):
        return bids[0]
    return str(file) if with_folder else Path(file.name.removesuffix(".gz")).stem


def _in_blocks(trials: pd.DataFrame) -> pd.DataFrame:
    """Sorted, with each participant's blocks numbered from 1."""
    trials["person"] = pd.factorize(trials["participant"])[0]
    keys = ["person", "file", "sitting"]
    sitting = trials.groupby(keys)["trial"]
    # Trial numbers that start again mark a block that the file does not name.
    repeats = trials.duplicated([*keys, "trial"]).groupby(sitting.ngroup()).transform("any")
    trials["restart"] = (repeats & (sitting.diff() <= 0)).groupby(sitting.ngroup()).cumsum()
    block = trials.groupby([*keys, "restart"]).ngroup()
    trials["block"] = block - block.groupby(trials["person"]).transform("min") + 1
    trials["correct"] = trials["correct"].astype(np.int8)
    return trials.iloc[np.lexsort((trials["trial"], block))]


def _trimmed(trials: pd.DataFrame, layout: Layout, notes: list[str]) -> pd.DataFrame:
    outside = (trials["rt"] < layout.min_rt) | (trials["rt"] > layout.max_rt)
    if outside.any() and (outside | trials["rt"].isna()).all():
        raise InputError("No trial lies between --min-rt and --max-rt, which are in seconds.")
    if outside.any():
        notes.append(f"left out: {outside.sum():,} trials outside --min-rt and --max-rt")
    return trials[~outside].copy()


def _warnings(trials: pd.DataFrame) -> list[str]:
    rt, notes = trials["rt"], []
    low, high = (rt.groupby(trials["person"]).transform("quantile", q) for q in (0.25, 0.75))
    far = rt[(rt < low - FAR * (high - low)) | (rt > high + FAR * (high - low))]
    if omissions := rt.isna().sum():
        notes.append(f"omissions: {omissions:,} trials have no positive RT, and enter no mean")
    if len(far):
        notes.append(
            f"far outliers: {len(far):,} RTs, from {far.min() * 1000:,.0f} to "
            f"{far.max() * 1000:,.0f} ms, are kept (--min-rt and --max-rt trim)"
        )
    accuracy = trials["correct"].groupby(trials["participant"]).mean()
    if len(poor := accuracy.index[accuracy < 0.5]):
        notes.append(f"under 50% correct: {listed(poor)} (--correct-value changes the coding)")
    return notes
