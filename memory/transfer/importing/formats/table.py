"""Rows of cells under a header, from a CSV file or a sheet alike."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

from memory.curation import NewMemory
from memory.errors import InvalidError
from memory.transfer.field_names import CONTENT_NAMES, canonical_name, letters_of
from memory.transfer.formulas import unguarded
from memory.transfer.importing.parsed_files import ParsedFiles

Cells = Sequence[str]
# A title, a date and some notes may stand above the header.
ROWS_SEARCHED = 30
# The fields that an export writes as JSON, each with the character that such a cell starts with.
_JSON_CELLS = {"links": "["} | {
    name: "[" if isinstance(field.default, list) else "{"
    for name, field in NewMemory.model_fields.items()
    if isinstance(field.default, list | dict)
}
_NUMBER = re.compile(r"(\d*[.,]?\d+)\s*(%?)")


def header_score(cells: Cells) -> int:
    """Count the ledger fields that the cells name. The score is 0 unless one of them is the content."""
    names = {letters_of(cell) for cell in cells}
    return len(set(filter(None, map(canonical_name, cells))) | {"content"}) if names & CONTENT_NAMES else 0


def find_header(rows: Sequence[Cells]) -> int | None:
    """Find the row that names the most fields, since a title above it may also read "Memory".

    Ties go to the row with the most filled cells, then to the first.
    """
    ranks = [(header_score(row), sum(bool(cell.strip()) for cell in row)) for row in rows[:ROWS_SEARCHED]]
    return ranks.index(max(ranks)) if ranks and max(ranks)[0] else None


def read_table(parsed: ParsedFiles, header: Cells, rows: Iterable[tuple[int, Cells]]) -> None:
    names = [cell.strip() or f"column {number}" for number, cell in enumerate(header, start=1)]
    fields = [canonical_name(name) or name for name in names]
    if doubled := next((name for name in fields if fields.count(name) > 1), None):
        raise InvalidError(f"The header has two columns named {doubled!r}. Rename or remove one.")
    for line, cells in rows:
        if not "".join(cells).strip() or cells == header:
            continue
        if "".join(cells[len(header) :]).strip():
            parsed.reject(parsed.at(line), "has more cells than the header. Is a quotation mark missing?")
            continue
        # A blank content cell is kept, so that the error calls it empty instead of missing.
        given = {
            name: unguarded(cell.strip())
            for name, cell in zip(fields, cells, strict=False)
            if cell.strip() or letters_of(name) in CONTENT_NAMES
        }
        parsed.add(parsed.at(line), {name: _value(name, cell) for name, cell in given.items()})


def _value(name: str, cell: str) -> Any:
    if name in _JSON_CELLS and cell.startswith(_JSON_CELLS[name]):
        try:
            return json.loads(cell)
        except (ValueError, RecursionError):
            return cell
    if name == "metadata":
        return {"metadata": cell}
    if name == "confidence" and (number := _NUMBER.fullmatch(cell)):
        return float(number[1].replace(",", ".")) / (100 if number[2] else 1)
    return cell.replace(",", ".") if name == "age_hours" and not re.search(r",\d{3}$", cell) else cell
