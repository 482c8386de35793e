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
from memory.transfer.importing.formats.table import ROWS_SEARCHED, Cells, find_header, read_table
from memory.transfer.importing.parsed_files import ParsedFiles
from memory.transfer.importing.sources import ImportFile

MAX_UNPACKED_BYTES = 500 * 1024**2
# Excel's own limit. A file that claims more would be read as that many empty rows.
SHEET_ROWS = 1_048_576
# Sheets have a few dozen columns, and a stray cell in column 16,000 would pad every row to it.
MAX_COLUMNS = 256
_MERGED = re.compile(rb'<mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_NEVER_CALCULATED = re.compile(
    rb'<c r="([A-Z]+\d+)"(?![^>]*t="str")[^>]*><f[^>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>'
)
_ESCAPED = re.compile(r"_x([0-9A-F]{4})_")


def read(parsed: ParsedFiles, source: ImportFile) -> str:
    sheets, file = _sheets(source), parsed.within
    headers = {
        title: find_header([cells for _, cells in rows[:ROWS_SEARCHED]]) for title, rows in sheets.items()
    }
    tables = {title: position for title, position in headers.items() if position is not None}
    if not tables:
        raise InvalidError(f"No sheet of {source.name} has a column named content, memory or text.")
    for title, position in tables.items():
        parsed.within = ", ".join(filter(None, [file, f"sheet {title}" * (len(tables) > 1)]))
        rows = sheets[title][position:]
        width = max(len(cells) for _, cells in rows)
        header = [*rows[0][1], *[""] * (width - len(rows[0][1]))]
        read_table(parsed, header, _without_errors(parsed, rows[1:]))
    if left_out := [title for title in sheets if title not in tables and sheets[title]]:
        parsed.notes.append(f"Sheets without a content column were left out: {', '.join(left_out)}.")
    return "xlsx"


class _BadCell(str):
    """Stands in for a cell that cannot be read. Its text is the reason."""


def _without_errors(parsed: ParsedFiles, rows: list[tuple[int, Cells]]) -> Iterator[tuple[int, Cells]]:
    for line, cells in rows:
        if error := next((cell for cell in cells if isinstance(cell, _BadCell)), None):
            parsed.reject(parsed.at(line), error)
        else:
            yield line, cells


def _sheets(source: ImportFile) -> dict[str, list[tuple[int, Cells]]]:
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


def _read_sheets(data: bytes) -> dict[str, list[tuple[int, Cells]]]:
    # Imported here: a server that never sees a workbook need not hold it in memory.
    from openpyxl import load_workbook

    book = load_workbook(BytesIO(data), read_only=True, data_only=True)
    return {sheet.title: _read_sheet(sheet) for sheet in book.worksheets if sheet.sheet_state == "visible"}


def _read_sheet(sheet: Any) -> list[tuple[int, Cells]]:
    from openpyxl.utils import range_boundaries

    bounds: Any = range_boundaries

    # The size that a sheet declares is often wrong.
    sheet.reset_dimensions()
    rows = {
        line: [_cell(cell) for cell in row[:MAX_COLUMNS]]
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
    return [(line, rows[line]) for line in lines]


def _cell(cell: Any) -> str:
    if cell.data_type == "e":
        return _BadCell(f"a cell holds the error {cell.value}")
    return _ESCAPED.sub(lambda code: chr(int(code[1], 16)), _text(cell.value)).replace("\r\n", "\n")


def _text(value: object) -> str:
    if isinstance(value, date):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)
