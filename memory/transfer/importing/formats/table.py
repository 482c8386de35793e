"""Rows of cells under a header, from a CSV file or a sheet alike."""

import json
import re
from collections import Counter, defaultdict
from functools import cache
from typing import Any

from memory.curation import NewMemory
from memory.errors import InvalidError
from memory.records import MemoryType, Status
from memory.transfer.field_names import canonical_name, letters_of
from memory.transfer.formulas import unguarded
from memory.transfer.importing.formats.columns import guess_roles, read_number
from memory.transfer.importing.formats.headers import Cells, Rows, filled, find_header
from memory.transfer.importing.options import IGNORE, LABELLED, METADATA, ROW_NUMBER
from memory.transfer.importing.parsed_files import Column, ParsedFiles, Place, RawRow, TableShape

# The fields that an export writes as JSON, each with the character that such a cell starts with.
_JSON_CELLS = {"links": "["} | {
    name: "[" if isinstance(field.default, list) else "{"
    for name, field in NewMemory.model_fields.items()
    if isinstance(field.default, list | dict)
}
_CHOICES: dict[str, set[str]] = {"type": set(MemoryType), "status": set(Status)}
# What joins the cells of several columns that have one role.
_JOINS = {"content": "\n", "subject": ": ", "tags": ","}


def read_sheet(parsed: ParsedFiles, rows: Rows) -> None:
    """Read rows that are not blank, with whatever stands above their header."""
    position = find_header(rows)
    if position is None:
        parsed.notes.append(
            f"{parsed.within or 'The table'} has no header, so its first row was read as data."
        )
        return read_table(parsed, [""] * max(len(cells) for _, cells in rows), rows)
    for line, _ in rows[:position]:
        parsed.leave_out(parsed.at(line), "stands above the header")
    return read_table(parsed, rows[position][1], rows[position + 1 :])


def read_table(parsed: ParsedFiles, header: Cells, rows: Rows) -> None:
    names, data = _names(header), []
    for line, cells in rows:
        if filled(cells[len(header) :]):
            parsed.reject(parsed.at(line), "has more cells than the header. Is a quotation mark missing?")
        elif filled(cells) and filled(cells) == filled(header):
            parsed.leave_out(parsed.at(line), "repeats the header")
        elif filled(cells):
            data.append((line, [unguarded(cell.strip()) for cell in cells]))

    @cache
    def values(place: int) -> list[str]:
        return [cells[place] for _, cells in data if place < len(cells) and cells[place]]

    chosen = {place: role for place, name in enumerate(names) if (role := parsed.options.role_of(name))}
    columns = [
        Column(name, role, "".join(values(place)[:1]), is_named=bool(header[place].strip()))
        for place, (name, role) in enumerate(
            zip(names, guess_roles(header, values, chosen, len(data), parsed.options.date_order), strict=True)
        )
    ]
    for column in (column for column in columns if column.example or column.is_named):
        parsed.columns.setdefault(column.name, column)
    shape = _shape(columns)
    for line, cells in data:
        parsed.add_row(_row(parsed.at(line), columns, cells, shape))


def _names(header: Cells) -> list[str]:
    names, seen = [], Counter[str]()
    for number, cell in enumerate(header, start=1):
        name = cell.strip() or f"column {number}"
        seen[canonical_name(name) or name] += 1
        if (count := seen[canonical_name(name) or name]) > 1 and canonical_name(name):
            raise InvalidError(
                f"The header has two columns named {canonical_name(name)!r}. Rename or remove one."
            )
        names.append(f"{name} ({count})" if count > 1 else name)
    return names


def _shape(columns: list[Column]) -> TableShape:
    roles = Counter(column.role for column in columns)
    for role, count in roles.items():
        if count > 1 and role not in (*_JOINS, LABELLED, METADATA, IGNORE):
            raise InvalidError(f"Only one column can be read as {role}.")
    numbering = next((column.name for column in columns if column.role == ROW_NUMBER), "")
    compared = (roles.keys() & NewMemory.model_fields.keys()) - {"id", "content", "subject", "user_id"}
    return TableShape(
        tuple(sorted(compared | ({METADATA} if roles.keys() & _CHOICES.keys() else set()))), numbering
    )


def _row(place: Place, columns: list[Column], cells: Cells, shape: TableShape) -> RawRow:
    given, own = defaultdict[str, list[str]](list), dict[str, str]()
    labelled = []
    for column, cell in zip(columns, cells, strict=False):
        if not cell or column.role == IGNORE:
            continue
        if column.role == LABELLED:
            labelled.append(f"{column.name}: {cell}" if column.is_named else cell)
        elif _is_the_sheets_own(column, cell):
            own[column.name] = cell
        else:
            given[column.role].append(cell)
    # A blank content is kept, so that the error calls it empty instead of missing.
    given["content"] += ["; ".join(labelled)] * bool(labelled)
    fields = {role: _value(role, _JOINS.get(role, "").join(texts)) for role, texts in given.items()}
    return RawRow(place, fields, others=own, shape=shape)


def _is_the_sheets_own(column: Column, cell: str) -> bool:
    if column.role in _CHOICES:
        return letters_of(cell) not in _CHOICES[column.role]
    if column.role == METADATA:
        return canonical_name(column.name) != METADATA or not isinstance(_value(METADATA, cell), dict)
    return column.role == ROW_NUMBER


def _value(name: str, cell: str) -> Any:
    if name in _JSON_CELLS and cell.startswith(_JSON_CELLS[name]):
        try:
            return json.loads(cell)
        except (ValueError, RecursionError):
            return cell
    if name in _CHOICES:
        return letters_of(cell)
    if name == "confidence" and (number := read_number(cell)) is not None:
        return number
    return cell.replace(",", ".") if name == "age_hours" and not re.search(r",\d{3}$", cell) else cell
