"""xlsx. Its cells become text, so that a sheet and its CSV give the same ledger."""

import warnings
from collections.abc import Iterator
from datetime import date
from io import BytesIO
from itertools import islice
from zipfile import ZipFile

from memory.errors import InvalidError
from memory.transfer.formats.table import ROWS_SEARCHED, Cells, find_header, read_table
from memory.transfer.reading import Reading
from memory.transfer.sources import Source

MAX_UNPACKED_BYTES = 500 * 1024**2
# Excel's own limit. A file that claims more would be read as that many empty rows.
SHEET_ROWS = 1_048_576
# Sheets have a few dozen columns, and a stray cell in column 16,000 would pad every row to it.
MAX_COLUMNS = 256


def read(reading: Reading, source: Source) -> str:
    sheets, file = _sheets(source), reading.within
    headers = {
        title: find_header([cells for _, cells in rows[:ROWS_SEARCHED]]) for title, rows in sheets.items()
    }
    tables = {title: position for title, position in headers.items() if position is not None}
    if not tables:
        raise InvalidError(f"No sheet of {source.name} has a column named content, memory or text.")
    for title, position in tables.items():
        reading.within = ", ".join(filter(None, [file, f"sheet {title}" * (len(tables) > 1)]))
        rows = sheets[title][position:]
        width = max(len(cells) for _, cells in rows)
        header = [*rows[0][1], *[""] * (width - len(rows[0][1]))]
        read_table(reading, header, _without_errors(reading, rows[1:]))
    if left_out := [title for title in sheets if title not in tables and sheets[title]]:
        reading.notes.append(f"Sheets without a content column were left out: {', '.join(left_out)}.")
    return "xlsx"


class _ErrorCell(str):
    pass


def _without_errors(reading: Reading, rows: list[tuple[int, Cells]]) -> Iterator[tuple[int, Cells]]:
    for line, cells in rows:
        if error := next((cell for cell in cells if isinstance(cell, _ErrorCell)), None):
            reading.reject(reading.at(line), f"a cell holds the error {error}")
        else:
            yield line, cells


def _sheets(source: Source) -> dict[str, list[tuple[int, Cells]]]:
    try:
        if sum(part.file_size for part in ZipFile(BytesIO(source.data)).infolist()) > MAX_UNPACKED_BYTES:
            raise InvalidError(f"{source.name} unpacks to over {MAX_UNPACKED_BYTES // 1024**2} MB. Split it.")
        # It warns of styles and extensions, none of which matter here.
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
    from openpyxl.utils.escape import unescape

    sheets: dict[str, list[tuple[int, Cells]]] = {}
    for sheet in load_workbook(BytesIO(data), read_only=True, data_only=True).worksheets:
        if sheet.sheet_state == "visible":
            # The size that a sheet declares is often wrong.
            sheet.reset_dimensions()
            sheets[sheet.title] = [
                (
                    line,
                    [
                        _ErrorCell(cell.value) if cell.data_type == "e" else unescape(_text(cell.value))
                        for cell in row[:MAX_COLUMNS]
                    ],
                )
                for line, row in enumerate(islice(sheet.iter_rows(), SHEET_ROWS), start=1)
                if any(cell.value is not None for cell in row)
            ]
    return sheets


def _text(value: object) -> str:
    if isinstance(value, date):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value).replace("\r\n", "\n")
