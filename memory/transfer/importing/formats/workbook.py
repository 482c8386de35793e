"""xlsx. Its cells become text, so that a sheet and its CSV give the same ledger."""

import re
import warnings
from bisect import bisect
from collections.abc import Iterator
from datetime import date
from io import BytesIO
from itertools import islice
from typing import Any
from zipfile import ZipFile

from memory.errors import InvalidError
from memory.transfer.importing.folders import MAX_UNPACKED_BYTES
from memory.transfer.importing.formats.headers import Cells, Rows, filled, find_header
from memory.transfer.importing.formats.table import read_sheet
from memory.transfer.importing.parsed_files import ParsedFiles
from memory.transfer.importing.sources import ImportFile

# Excel's own limit. A file that claims more would be read as that many empty rows.
SHEET_ROWS = 1_048_576
# Sheets have a few dozen columns, and a stray cell in column 16,000 would pad every row to it.
MAX_COLUMNS = 256
_MERGED = re.compile(rb'<mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_NEVER_CALCULATED = re.compile(
    rb'<c r="([A-Z]+\d+)"(?![^>]*t="str")[^>]*><f[^>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>'
)
_PER_CENT = re.compile(r"0(?:\.0+)?%")
_DIGITS_PATTERN = re.compile(r"[A-Z-]*0[0 -]*0")
_ESCAPED = re.compile(r"_x([0-9A-F]{4})_")


def read(parsed: ParsedFiles, source: ImportFile) -> str:
    sheets, file = _sheets(source), parsed.within
    visible = {title: rows for title, rows in sheets.items() if rows}
    tables = [title for title, rows in visible.items() if find_header(rows) is not None] or list(visible)
    for title, rows in sheets.items():
        parsed.within = ", ".join(filter(None, [file, f"sheet {title}"]))
        if rows is None:
            parsed.leave_out(parsed.at(0), "is hidden")
        elif rows and title not in tables:
            parsed.leave_out(parsed.at(0), "has no header, unlike the other sheets")
        elif rows:
            parsed.within = parsed.within if len(tables) > 1 else file
            width = max(len(cells) for _, cells in rows)
            padded = [(line, [*cells, *[""] * (width - len(cells))]) for line, cells in rows]
            if readable := list(_without_errors(parsed, padded)):
                read_sheet(parsed, readable)
    return "xlsx"


class _BadCell(str):
    """Stands in for a cell that cannot be read. Its text is the reason."""


def _without_errors(parsed: ParsedFiles, rows: Rows) -> Iterator[tuple[int, Cells]]:
    for line, cells in rows:
        if error := next((cell for cell in cells if isinstance(cell, _BadCell)), None):
            parsed.reject(parsed.at(line), error)
        else:
            yield line, cells


def _sheets(source: ImportFile) -> dict[str, Rows | None]:
    """The rows of each sheet, or None for one that is hidden."""
    try:
        if sum(part.file_size for part in ZipFile(BytesIO(source.data)).infolist()) > MAX_UNPACKED_BYTES:
            raise InvalidError(f"{source.name} unpacks to over {MAX_UNPACKED_BYTES // 1024**2} MB. Split it.")
        # openpyxl warns about styles and extensions, none of which matter here.
        with warnings.catch_warnings(action="ignore"):
            return _read_sheets(source.data)
    except InvalidError:
        raise
    except Exception as error:  # A damaged workbook fails in whichever of zip, XML or openpyxl meets it.
        raise InvalidError(
            f"{source.name} is not a readable xlsx workbook ({type(error).__name__})."
        ) from None


def _read_sheets(data: bytes) -> dict[str, Rows | None]:
    # Imported here: a server that never sees a workbook need not hold it in memory.
    from openpyxl import load_workbook

    book = load_workbook(BytesIO(data), read_only=True, data_only=True)
    return {
        sheet.title: _read_sheet(sheet) if sheet.sheet_state == "visible" else None
        for sheet in book.worksheets
    }


def _read_sheet(sheet: Any) -> Rows:
    from openpyxl.utils import range_boundaries

    bounds: Any = range_boundaries

    # The size that a sheet declares is often wrong.
    sheet.reset_dimensions()
    rows = {
        line: _cells(row)
        for line, row in enumerate(islice(sheet.iter_rows(), SHEET_ROWS), start=1)
        if any(cell.value is not None for cell in row)
    }

    def put(line: int, column: int, cell: str) -> None:
        if column <= MAX_COLUMNS:
            rows[line] += [""] * (column - len(rows[line]))
            rows[line][column - 1] = cell

    # In read-only mode openpyxl reports neither uncalculated formulas nor merged cells, so both are read from
    # the XML. Merges matter because a user_id merged over two rows belongs to both.
    with sheet._get_source() as source:
        markup = source.read()
    for column, line, _, _ in (bounds(cell.decode()) for cell in _NEVER_CALCULATED.findall(markup)):
        rows.setdefault(line, [])
        put(line, column, _BadCell("a formula has no saved result. Open the file and save it again."))
    lines = sorted(rows)
    for column, top, _, bottom in (bounds(cells.decode()) for cells in _MERGED.findall(markup)):
        for line in lines[bisect(lines, top) : bisect(lines, bottom)]:
            put(line, column, "".join(rows.get(top, [])[column - 1 : column]))
    return [(line, rows[line]) for line in lines if filled(rows[line])]


def _cells(row: Any) -> list[str]:
    if any(cell.value is not None for cell in row[MAX_COLUMNS:]):
        return [_BadCell(f"has a cell beyond column {MAX_COLUMNS}")]
    return [_cell(cell) for cell in row[:MAX_COLUMNS]]


def _cell(cell: Any) -> str:
    if cell.data_type == "e":
        return _BadCell(f"a cell holds the error {cell.value}")
    if (
        cell.data_type == "n"
        and cell.value is not None
        and (shown := _as_shown(cell.value, cell.number_format))
    ):
        return shown
    return _ESCAPED.sub(lambda code: chr(int(code[1], 16)), _text(cell.value)).replace("\r\n", "\n")


def _as_shown(number: float, number_format: str) -> str | None:
    """For the formats that change what a number means: leading zeros, as in a postcode, and per cent."""
    if _PER_CENT.fullmatch(number_format):
        return f"{number * 100:.12g}%"
    pattern = number_format.replace("\\", "").replace('"', "")
    if _DIGITS_PATTERN.fullmatch(pattern) and number >= 0 and number % 1 == 0:
        places = pattern.count("0")
        digits = str(int(number)).zfill(places)
        # The first place takes any digits that there is no place for.
        pieces = iter([digits[: len(digits) - places + 1], *digits[len(digits) - places + 1 :]])
        return "".join(next(pieces) if character == "0" else character for character in pattern)
    return None


def _text(value: object) -> str:
    if isinstance(value, date):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)
