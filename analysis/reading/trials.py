"""Any number of files as one table, in the layout of `trials.csv`."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from glob import glob
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from bgswitch.analysis.reading import checks, people, rows, screening
from bgswitch.analysis.reading.account import Account, in_lines
from bgswitch.analysis.reading.cells import listed
from bgswitch.analysis.reading.doubts import settled
from bgswitch.analysis.reading.file_names import names_from_files
from bgswitch.analysis.reading.files import as_text, read_table
from bgswitch.analysis.reading.layout import Layout
from bgswitch.analysis.reading.one_file import Reading, read_sheet
from bgswitch.analysis.reading.order import follows, in_blocks
from bgswitch.analysis.reading.sheet import OWN_COLUMNS, Sheet
from bgswitch.common.errors import InputError, require_range
from bgswitch.common.progress import progress

Source: TypeAlias = Sequence[Path | str] | Path | str | pd.DataFrame
_WORKING_COLUMNS = ("person", "file", "row", "stretch", "restart")
MAX_FILES = 10_000
MAX_TRIALS = 20_000_000


@dataclass(frozen=True)
class Data:
    trials: pd.DataFrame
    notes: list[str]
    """What was taken for what, how many rows became what, and who looks wrong."""
    rows: pd.DataFrame
    """Every row below a header: its `file`, its number `row`, and what it was `read_as`."""
    flagged: pd.DataFrame
    """Each `participant` who is left out or looks wrong, and `why`."""


def read_trials(source: Source, layout: Layout | Path | str | None = None) -> Data:
    """From a file, several files or a DataFrame. `layout` may name a TOML file of options."""
    frame = source if isinstance(source, pd.DataFrame) else None
    paths = (
        ["data"] if frame is not None else [source] if isinstance(source, str | Path) else source
    )
    return settled(partial(_read, _files(paths), frame), Layout.of(layout), _size)


def _size(data: Data) -> str:
    names = data.trials["participant"].unique()
    return f"{len(data.trials):,} trials of {len(names):,} participant(s), {listed(names, 3)}"


def _read(files: list[Path], frame: pd.DataFrame | None, layout: Layout) -> Data:
    account = Account(files)
    readings, said = _read_each(files, frame, layout, account)
    if better := _varying_name_column(list(readings.values())):
        return _read(files, frame, layout.but(participant=better))
    unnamed = [file for file, each in readings.items() if each.trials["participant"].isna().any()]
    for file, name in names_from_files(unnamed, layout.participant).items():
        readings[file].trials["participant"] = name
    joined = pd.concat([each.trials for each in readings.values()], ignore_index=True)
    joined["participant"] = people.spelled_alike(joined["participant"], said)
    if layout.participant is None:
        people.refuse_one_name_for_all(joined, any(x.has_sessions for x in readings.values()))
    if not all(each.own for each in readings.values()):  # a robot may really never err or answer
        causes = {name: cause for x in readings.values() for name, cause in x.causes.items()}
        checks.require_plausible(joined, layout, causes)

    trials = _trimmed(_after_errors(in_blocks(joined), layout, account), layout, account)
    account.keep(trials)
    every_row, kept = account.table(), trials["participant"].unique()
    everyone = [*joined["participant"].unique(), *(n for x in readings.values() for n in x.names)]
    spellings = set(map(people.spelling, kept))
    gone = [name for name in dict.fromkeys(everyone) if people.spelling(name) not in spellings]
    lost, odd = [(name, "no trial is left") for name in gone], screening.suspects(trials)
    said += [f"{len(readings)} file(s) hold {len(kept)} participant(s)", *in_lines(every_row)]
    said += screening.remarks(trials)
    flagged = pd.DataFrame(lost + odd, columns=["participant", "why"])
    said += screening.named("left out", flagged[: len(lost)])
    said += screening.named("kept, but looks wrong", flagged[len(lost) :])

    extras = [name for name in trials if name not in (*OWN_COLUMNS, *_WORKING_COLUMNS)]
    texts = list(trials[extras].select_dtypes(exclude="number"))
    trials[texts] = trials[texts].fillna("")
    return Data(trials[OWN_COLUMNS + extras].reset_index(drop=True), said, every_row, flagged)


def _read_each(
    files: list[Path], frame: pd.DataFrame | None, layout: Layout, account: Account
) -> tuple[dict[Path, Reading], list[str]]:
    """The files that hold wanted rows, and the notes on them all."""
    readings, unselected, total = {}, "", 0
    notes: Counter[str] = Counter()
    for number, file in enumerate(progress(files, "Reading")):
        try:
            table = read_table(file, layout) if frame is None else as_text(frame)
            wanted = rows.selected(table, layout)
            account.leave_out("repeats the header", number, rows.missing(table))
            account.leave_out("does not pass --where", number, table.index[~wanted])
            if not wanted.any():
                unselected = f"{file}: {rows.nothing_selected(table, layout)}"
                notes[unselected] += 1
                continue
            sheet = Sheet(file.name, table, wanted, layout)
            readings[file] = reading = read_sheet(sheet)
        except InputError as error:
            error.args = (f"{file}: {error}",)
            raise
        reading.trials["file"], reading.trials["row"] = number, reading.trials.index
        require_range("The number of trials", total := total + len(reading.trials), 1, MAX_TRIALS)
        notes.update(sheet.notes)
        for why, left_out in sheet.left_out.items():
            account.leave_out(why, number, left_out)
    if not readings:
        raise InputError(unselected)
    whole = len(readings)
    return readings, [
        n if count == whole else f"{n} [{count} file(s)]" for n, count in notes.items()
    ]


def _varying_name_column(readings: list[Reading]) -> str | None:
    """Where each file has several columns with one name each, only some may vary."""
    names = pd.DataFrame([each.sole_names for each in readings]).dropna(axis=1).nunique()
    return str(names.idxmax()) if len(names) > 1 and names.iloc[0] == 1 < names.max() else None


def _files(paths: Iterable[Path | str]) -> list[Path]:
    """Patterns are expanded here, since Windows leaves that to the program."""
    files = []
    for path in map(Path, paths):
        found = [] if path.exists() else sorted(glob(str(path)))  # noqa: PTH207
        files += list(map(Path, found)) or [path]
    require_range("The number of files", len(files), 1, MAX_FILES)
    for path, count in Counter(file.resolve() for file in files).items():
        if count > 1:
            raise InputError(f"{path} is given twice.")
    return files


def _after_errors(trials: pd.DataFrame, layout: Layout, account: Account) -> pd.DataFrame:
    """A trial that is left out still counts as the `previous` one of the next."""
    if not layout.skip_after_errors:
        return trials
    before = trials[["congruency", "correct"]].shift()[follows(trials)].reindex(trials.index)
    after = trials[before["correct"] == 0]
    account.leave_out("follows an error or omission", after["file"], after["row"])
    return trials.assign(previous=before["congruency"]).drop(after.index)


def _trimmed(trials: pd.DataFrame, layout: Layout, account: Account) -> pd.DataFrame:
    outside = (trials["rt"].clip(lower=0) < layout.min_rt) | (trials["rt"] > layout.max_rt)
    if outside.any() and (outside | trials["rt"].isna()).all():
        raise InputError("No trial lies between --min-rt and --max-rt, which are in seconds.")
    account.leave_out(
        "is outside --min-rt and --max-rt", trials["file"][outside], trials["row"][outside]
    )
    return trials[~outside].copy()
