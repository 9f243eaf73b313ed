"""A file as a table of text, whose index is each row's number in the file."""

import bz2
import csv
import gzip
import io
import json
import lzma
import re
import warnings
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook

from bgswitch.analysis.reading.cells import folded, is_number, listed
from bgswitch.analysis.reading.columns import RT_NAME
from bgswitch.analysis.reading.doubts import BLANK, Doubt
from bgswitch.analysis.reading.layout import Layout
from bgswitch.common.errors import InputError, unknown

MAX_BYTES = 1_000_000_000  # after unpacking
MAX_COLUMNS = 5_000
MAX_CELLS = 200_000_000
HEAD = 60  # filled rows in which the separator and the header are looked for
SEPARATORS = ("\t", ";", "|", ",", " ")
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
R_FILES = (".rda", ".rdata", ".rds")
R_PACKINGS = {b"\x1f\x8b": gzip, b"BZ": bz2, b"\xfd7": lzma}


def read_table(path: Path, layout: Layout) -> pd.DataFrame:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    try:
        content = _content(path)
        if suffix in WORKBOOKS:
            return _under_header(_workbook(content, layout), layout)
        if suffix in R_FILES:
            return as_text(_r_frame(content, layout))
        text = content.decode(layout.encoding or json.detect_encoding(content))
        if suffix in (".json", ".jsonl", ".ndjson"):
            return _records(text, one_per_line=suffix != ".json")
        return _under_header(_delimited(text), layout)
    except UnicodeError as error:
        raise Doubt(
            f"Cannot read it as text: {error}. Name its encoding, as in --encoding cp1252.",
            encoding=layout.encoding or "cp1252",
        ) from None
    except (
        *(OSError, EOFError, LookupError, RecursionError, zlib.error, zipfile.BadZipFile),
        *(CalamineError, lzma.LZMAError, csv.Error, json.JSONDecodeError, pd.errors.ParserError),
    ) as error:
        raise InputError(f"Cannot read it: {str(error).strip()}") from None


def as_text(frame: pd.DataFrame) -> pd.DataFrame:
    """A DataFrame, as `read_table` would give it from a file."""
    frame = frame.reset_index(drop=not set(frame.index.names) - {None, *frame.columns})
    _within("cells", frame.size, MAX_CELLS)
    cells = frame.astype(object).where(frame.notna(), None).map(_text).astype(object)
    return _numbered(cells.set_axis(_distinct(list(map(str, frame.columns))), axis=1))


def _content(path: Path) -> bytes:
    _within("bytes", path.stat().st_size, MAX_BYTES)
    with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    _within("bytes when unpacked", len(content), MAX_BYTES)
    return content


def _within(what: str, count: int, limit: int) -> None:
    if count > limit:
        raise InputError(f"It has more than {limit:,} {what}, which is the limit. Split it.")


def _workbook(content: bytes, layout: Layout) -> pd.DataFrame:
    sheet = layout.sheet
    if zipfile.is_zipfile(io.BytesIO(content)):
        parts = zipfile.ZipFile(io.BytesIO(content)).infolist()
        _within("bytes when unpacked", sum(part.file_size for part in parts), MAX_BYTES)
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    if sheet is not None and sheet not in book.sheet_names:
        raise unknown("sheet", sheet, book.sheet_names)
    sheets = [
        book.get_sheet_by_name(name, load_merged_cells=False)
        for name in ([sheet] if sheet else book.sheet_names)
    ]
    filled = [each for each in sheets if each.height > 1]
    with_rt = [
        each
        for each in filled
        if any(_names_rt(map(_text, row), layout) for row in each.to_python(nrows=HEAD))
    ]
    filled = with_rt or filled
    if len(filled) > 1:
        raise _doubt_sheet("sheets", [each.name for each in filled])
    rows = filled[0].to_python(skip_empty_area=False) if filled else []
    return _numbered(pd.DataFrame([[_text(cell) for cell in row] for row in rows], dtype=object))


def _r_frame(content: bytes, layout: Layout) -> pd.DataFrame:
    import rdata  # it brings in xarray, which is slow to import

    if packing := R_PACKINGS.get(content[:2]):  # the library would unpack without a limit
        content = packing.open(io.BytesIO(content)).read(MAX_BYTES + 1)
        _within("bytes when unpacked", len(content), MAX_BYTES)
    try:
        with warnings.catch_warnings(action="ignore"):  # of R's classes, such as a tibble's
            parsed = rdata.parser.parse_data(content)
            encoding = layout.encoding or parsed.extra.encoding or "utf-8"
            found = rdata.conversion.convert(parsed, default_encoding=encoding)
    except Exception as error:  # it has no error of its own
        raise InputError(f"Cannot read it as R's data ({error!r}). Save it as CSV.") from None
    objects = found if isinstance(found, dict) else {"": found}
    frames = {str(name): x for name, x in objects.items() if isinstance(x, pd.DataFrame)}
    if not frames:
        raise InputError("It holds no data frame. Save one, or write it as CSV.")
    if layout.sheet is not None and layout.sheet not in frames:
        raise unknown("data frame, for --sheet,", layout.sheet, frames)
    names = [name for name in frames if _names_rt(map(str, frames[name]), layout)] or list(frames)
    if layout.sheet is None and len(names) > 1:
        raise _doubt_sheet("data frames", names)
    return frames[layout.sheet or names[0]]


def _doubt_sheet(what: str, names: list[str]) -> Doubt:
    message = f"It has several {what}: {listed(names, 40)}. Choose one with --sheet."
    return Doubt(message, {"sheet": BLANK}, sheet=names[0])


def _records(text: str, one_per_line: bool) -> pd.DataFrame:
    if one_per_line:
        records = [json.loads(line) for line in text.split("\n") if line.strip()]
    else:
        records = json.loads(text)
    if isinstance(records, dict):
        records = records.get("trials")
    if not isinstance(records, list) or not all(isinstance(row, dict) for row in records):
        raise InputError("A JSON file must be a list with one object for each row.")
    names = dict.fromkeys(name for row in records for name in row)
    _within("columns", len(names), MAX_COLUMNS)
    _within("cells", len(names) * len(records), MAX_CELLS)
    columns = {name: [_text(row.get(name)) for row in records] for name in names}
    return _numbered(pd.DataFrame(columns, dtype=object))


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return str(cell).removesuffix(".0")
    return "" if cell is None else str(cell)


def _delimited(text: str) -> pd.DataFrame:
    if "\0" in text:
        raise InputError("It is not a text file. Export it as CSV, or name its --encoding.")
    if text.lstrip().startswith("*** Header Start ***"):
        raise InputError(
            "It is E-Prime's raw log. Open the .edat file beside it in E-DataAid (E-Recovery makes "
            "one from this log), and use File, Export, to save tab-separated text."
        )
    content = text.replace("\r\n", "\n").replace("\r", "\n").encode()
    usual_limit = csv.field_size_limit(MAX_BYTES)  # a cell may hold a whole image
    try:
        separator, width = _separator(content)
    finally:
        csv.field_size_limit(usual_limit)
    _within("columns", width, MAX_COLUMNS)
    _within("cells", width * content.count(b"\n"), MAX_CELLS)
    table = pd.read_csv(
        io.BytesIO(content),
        sep=r"\s+" if separator == " " else separator,
        names=range(width),
        dtype=object,
        na_filter=False,
        skip_blank_lines=False,
        skipinitialspace=True,
    )
    return _numbered(table)


def _separator(content: bytes) -> tuple[str, int]:
    """The separator that splits most of the first rows alike, and the widest of those rows."""
    best = (0, ",", 1)
    for separator in SEPARATORS:
        lines = (line.decode() for line in io.BytesIO(content) if line.strip())
        if separator == " ":
            lines = (" ".join(line.split()) for line in lines)
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        widths = Counter(len(row) for row in islice(rows, HEAD) if len(row) > 1)
        # Spaces also stand inside cells and titles, so they must do clearly better.
        votes = max(widths.values(), default=0) // (2 if separator == " " and best[0] else 1)
        if votes > best[0]:
            best = (votes, separator, max(widths))
    if not best[0]:
        raise InputError("It holds no table: no rows with commas, semicolons, tabs or spaces.")
    return best[1:]


def _numbered(table: pd.DataFrame) -> pd.DataFrame:
    return table.set_axis(range(1, len(table) + 1))


def _under_header(table: pd.DataFrame, layout: Layout) -> pd.DataFrame:
    if layout.no_header:
        return table.set_axis([str(place + 1) for place in range(table.shape[1])], axis=1)
    rows = ((row[0], [cell.strip() for cell in row[1:]]) for row in table.itertuples(name=None))
    head = dict(islice(((number, row) for number, row in rows if any(row)), HEAD))
    if not head:
        raise InputError("It is empty.")
    filled = {number: sum(map(bool, row)) for number, row in head.items()}
    wide = [number for number in head if filled[number] > max(filled.values()) / 2]
    number = next((n for n in wide if _names_rt(head[n], layout)), wide[0])
    names = head[number]
    if any(map(is_number, names)) and not _names_rt(names, Layout()):
        raise Doubt(
            f"It seems to have no header: row {number} is {' '.join(names)[:80]!r}. Give "
            "--no-header, and name columns by their number from 1, as in --rt 3.",
            no_header=True,
        )
    body = table.loc[number + 1 :]
    named = max(place for place, name in enumerate(names) if name) + 1
    overflow = body.iloc[:, named:].ne("").any(axis=1)
    if overflow.any():
        raise InputError(
            f"Row {overflow.idxmax()} has more cells than the header's {named}. "
            "Name every column, and put quotes around cells that hold the separator."
        )
    body = body.iloc[:, :named].set_axis(_distinct(names[:named]), axis=1)
    # Files that were joined repeat their header.
    alike = body[body.iloc[:, -1] == names[named - 1]]
    return body.drop(alike.index[alike.eq(names[:named]).sum(axis=1) >= max(2, named - 1)])


def _names_rt(row: Iterable[str], layout: Layout) -> bool:
    given = [layout.rt, *layout.rt.split("+")] if layout.rt else []
    wanted = re.compile("|".join(re.escape(folded(name)) for name in given)) if given else RT_NAME
    return any(wanted.fullmatch(folded(cell)) for cell in row)


def _distinct(names: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    result = []
    for name in names:
        seen[name] += 1
        result.append(name if seen[name] == 1 else f"{name}#{seen[name]}")
    return result
