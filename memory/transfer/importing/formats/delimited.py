"""CSV and TSV."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from memory.errors import InvalidError
from memory.records import RECORD_FIELDS
from memory.transfer.importing.formats.table import (
    ROWS_SEARCHED,
    Cells,
    find_header,
    header_score,
    read_table,
)
from memory.transfer.importing.parsed_files import ParsedFiles
from memory.transfer.importing.sources import MAX_FILE_BYTES

DELIMITERS = ",;\t|"
SAMPLED_CHARACTERS = 200_000
# The columns that every release's export starts with.
_EXPORT_HEADER = RECORD_FIELDS[: RECORD_FIELDS.index("version") + 1]

csv.field_size_limit(MAX_FILE_BYTES)


@dataclass(frozen=True)
class Table:
    delimiter: str
    position: int
    header: Cells


def find_table(text: str) -> Table | None:
    """Choose the delimiter that gives the best header.

    In a tie, choose the one with the fewest overlong rows.
    """
    found = {}
    for delimiter in DELIMITERS:
        rows: list[Cells] = []
        with suppress(InvalidError):
            rows.extend(
                cells for _, cells in islice(_rows(text[:SAMPLED_CHARACTERS], delimiter, False), 1000)
            )
        if (position := find_header(rows[:ROWS_SEARCHED])) is not None:
            header = rows[position]
            overflowing = sum(len(row) > len(header) for row in rows[position:])
            found[Table(delimiter, position, tuple(header))] = header_score(header), len(header), -overflowing
    return max(found, key=found.__getitem__, default=None)


def read(parsed: ParsedFiles, text: str, table: Table) -> str:
    # Spreadsheets change line breaks when saving, so they are normalised. EMR's own exports keep theirs
    # exactly.
    if tuple(table.header[: len(_EXPORT_HEADER)]) != _EXPORT_HEADER:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    rows = islice(_rows(text, table.delimiter, strict=True), table.position + 1, None)
    read_table(parsed, list(table.header), rows)
    return "TSV" if table.delimiter == "\t" else "CSV"


def _rows(text: str, delimiter: str, strict: bool) -> Iterator[tuple[int, Cells]]:
    """When strict, a quotation mark that is never closed is an error, instead of swallowing the rest."""
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=strict
    )
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InvalidError(
            f'line {line}: a quoted cell is not closed properly ({error}). Within one, write " twice.'
        ) from None
