"""CSV and TSV."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from memory.errors import InvalidError
from memory.records import RECORD_FIELDS
from memory.transfer.importing.formats.columns import is_known
from memory.transfer.importing.formats.headers import Cells, Rows, filled, find_header
from memory.transfer.importing.formats.table import read_sheet
from memory.transfer.importing.parsed_files import ParsedFiles
from memory.transfer.importing.sources import MAX_FILE_BYTES

DELIMITERS = ",;\t|"
# For a file of one column, which may hold any of the others.
_NO_DELIMITER = "\x1f"
SAMPLED_CHARACTERS = 200_000
# The columns that every release's export starts with.
_EXPORT_HEADER = RECORD_FIELDS[: RECORD_FIELDS.index("version") + 1]

csv.field_size_limit(MAX_FILE_BYTES)


@dataclass(frozen=True)
class Table:
    delimiter: str
    # Empty if it has none.
    header: Cells
    opens_the_file: bool
    # Whether it has several columns, and nearly every row has the same number.
    is_regular: bool
    overlong_rows: int
    has_sound_quotes: bool

    @property
    def rank(self) -> tuple[int, ...]:
        return (
            self.is_regular and bool(self.header),
            sum(map(is_known, self.header)),
            self.has_sound_quotes,
            len(self.header),
            -self.overlong_rows,
            self.is_regular,
            self.delimiter == _NO_DELIMITER,
        )


def find_table(text: str) -> Table:
    """The text as a table, with the delimiter that suits it best. It may well be no table at all."""
    tables = (_as_table(text[:SAMPLED_CHARACTERS], delimiter) for delimiter in (*DELIMITERS, _NO_DELIMITER))
    return max(tables, key=lambda table: table.rank)


def _as_table(text: str, delimiter: str) -> Table:
    rows, strict_rows = (_sampled_rows(text, delimiter, strict) for strict in (False, True))
    position = find_header(rows)
    body = [cells for _, cells in rows[position:]]
    width = len(body[0]) if body else 0
    return Table(
        delimiter,
        header=() if position is None else tuple(body[0]),
        opens_the_file=position == 0,
        is_regular=width > 1 and len(body) > 1 and sum(len(one) == width for one in body) >= 0.9 * len(body),
        overlong_rows=sum(len(cells) > width for cells in body),
        has_sound_quotes=len(strict_rows) == len(rows),
    )


def _sampled_rows(text: str, delimiter: str, strict: bool) -> Rows:
    rows: list[tuple[int, Cells]] = []
    with suppress(InvalidError):
        rows.extend(islice(_rows(text, delimiter, strict), 1000))
    return rows


def read(parsed: ParsedFiles, text: str, table: Table) -> str:
    # Spreadsheets change line breaks when saving, so they are normalised. EMR's own exports keep theirs
    # exactly.
    if tuple(table.header[: len(_EXPORT_HEADER)]) != _EXPORT_HEADER:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    is_tsv = table.delimiter == "\t"
    read_sheet(parsed, (is_tsv and _unquoted_rows(text)) or list(_rows(text, table.delimiter, strict=True)))
    return "TSV" if is_tsv else "CSV"


def _rows(text: str, delimiter: str, strict: bool) -> Iterator[tuple[int, Cells]]:
    """When strict, a quotation mark that is never closed is an error, instead of swallowing the rest."""
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=strict
    )
    line = 1
    try:
        for cells in reader:
            if filled(cells):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InvalidError(
            f'line {line}: a quoted cell is not closed properly ({error}). Within one, write " twice.'
        ) from None


def _unquoted_rows(text: str) -> Rows:
    """Many programs write TSV without quoting. If every line is a whole row, no quotation mark joins two."""
    rows = [(line, one.split("\t")) for line, one in enumerate(text.split("\n"), start=1) if one.strip()]
    widths = {len(cells) for _, cells in rows}
    if len(widths) > 1 or widths == {1}:
        return []
    return [(line, list(map(_without_quotes, cells))) for line, cells in rows]


def _without_quotes(cell: str) -> str:
    inner = cell.strip()[1:-1]
    is_quoted = cell.strip() == f'"{inner}"' and '"' not in inner.replace('""', "")
    return inner.replace('""', '"') if is_quoted else cell
