"""What each column of a table is taken for, where the editor has not said."""

import re
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime

from django.utils import timezone

from memory.errors import InvalidError
from memory.transfer.field_names import CONTENT_NAMES, canonical_name, letters_of
from memory.transfer.importing.dates import is_ambiguous, read_date
from memory.transfer.importing.options import IGNORE, LABELLED, METADATA, ROW_NUMBER

# Other names for the ledger's fields. Of several in one table, the earlier is preferred.
_CONTENT = (
    *("note", "notes", "fact", "facts", "memories", "observation", "observations", "statement", "answer"),
    *("description", "details", "detail", "body", "message", "information", "info", "summary", "value"),
    *("comment", "comments", "remark", "remarks"),
)
_WHO = ("name", "fullname", "firstname", "lastname", "surname", "person", "who", "guest", "contact", "entity")
_WHAT = ("topic", "title", "about", "question", "term", "key", "item")
_TAGS = ("tag", "labels", "label", "categories", "category", "keywords")
_DATES = ("created", "datecreated", "added", "dateadded", "timestamp", "date")
_NUMBERS = ("id", "", "no", "nr", "num", "number", "row", "index", "unnamed0")
_GUESSED = {*_CONTENT, *_WHO, *_WHAT, *_TAGS, *_DATES}
# In a table that has none of the content's own names, these columns say too little to stand alone.
_ASIDES = {"comment", "comments", "remark", "remarks", "notes", "note"}
_NUMBER = re.compile(r"([+-]?(?:\d+(?:[.,]\d+)?|[.,]\d+)(?:[eE][+-]?\d+)?)\s*(%?)")
_LINKING = {"supersedes", "superseded_by", "links"}

Values = Callable[[int], list[str]]


def is_known(name: str) -> bool:
    return bool(canonical_name(name)) or letters_of(name) in CONTENT_NAMES | _GUESSED


def read_number(cell: str) -> float | None:
    number = _NUMBER.fullmatch(cell)
    return float(number[1].replace(",", ".")) / (100 if number[2] else 1) if number else None


def guess_roles(
    header: Sequence[str], values: Values, chosen: Mapping[int, str], row_count: int, date_order: str | None
) -> list[str]:
    """`values` gives the filled cells of a column, and `chosen` the roles that the editor set."""
    names = [letters_of(name) for name in header]
    roles = {place: role for place, name in enumerate(header) if (role := _own_role(name, values, place))}
    roles = {place: role for place, role in roles.items() if role not in chosen.values()} | dict(chosen)

    def free(candidates: Sequence[str]) -> list[int]:
        return [
            place
            for name in candidates
            for place, one in enumerate(names)
            if one == name and place not in roles
        ]

    def fill(role: str, places: list[int]) -> None:
        if role not in roles.values():
            roles.update(dict.fromkeys(places, role))

    if not _LINKING & set(roles.values()):
        roles = {
            place: role
            for place, role in roles.items()
            if role != "id" or place in chosen or not _are_row_numbers(values(place))
        }
    fill(ROW_NUMBER, [place for place in free(_NUMBERS) if _are_row_numbers(values(place))][:1])
    if LABELLED not in roles.values():
        fill("content", free(sorted(CONTENT_NAMES))[:1])
        always_filled = [
            place
            for place in free(_CONTENT)
            if names[place] not in _ASIDES or len(values(place)) == row_count
        ]
        fill("content", always_filled[:1])
    fill("subject", free(_WHO) + free(_WHAT))
    fill("tags", free(_TAGS)[:1])
    fill("created_at", [place for place in free(_DATES) if _are_past_dates(values(place), date_order)][:1])
    if not {"content", LABELLED} & set(roles.values()):
        _label_the_rest(roles, len(header), chosen)
    return [roles.get(place, METADATA) for place in range(len(header))]


def _own_role(name: str, values: Values, place: int) -> str | None:
    """A column that has a field's name is the sheet's own if none of its cells could be that field."""
    role = canonical_name(name)
    if role == "confidence" and values(place) and all(read_number(one) is None for one in values(place)):
        return None
    if role == "links" and not any(
        one.startswith("[") and one.lstrip("[ ")[:1] in "{]" for one in values(place)
    ):
        return METADATA
    return role


def _label_the_rest(roles: dict[int, str], width: int, chosen: Mapping[int, str]) -> None:
    """With no column of text, as in a list of contacts, a row's memory is all of its cells by name."""
    rest = [place for place in range(width) if place not in roles]
    if len(rest) == width == 1:
        roles[0] = "content"
    elif rest:
        roles.update(dict.fromkeys(rest, LABELLED))
    else:
        described = (place for place, role in roles.items() if role not in (IGNORE, ROW_NUMBER, "user_id"))
        roles.update({place: LABELLED for place in described if place not in chosen})


def _are_row_numbers(cells: list[str]) -> bool:
    return bool(cells) and all(cell.isdecimal() and len(cell) <= 6 for cell in cells)


def _are_past_dates(cells: list[str], order: str | None) -> bool:
    today = timezone.now().date()
    if not order and is_ambiguous(cells):
        return False
    try:
        dates = [read_date(cell, order) for cell in set(cells)]
    except InvalidError:
        return False
    return bool(dates) and all(not isinstance(one, datetime) or one.date() <= today for one in dates)
