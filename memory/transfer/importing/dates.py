"""Dates as people type them. Whether 03/04 is in March is settled by its column or an option, not guessed."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone

from dateutil import parser

from memory.errors import InvalidError
from memory.transfer.field_names import canonical_name
from memory.transfer.importing.options import DAY_FIRST, MONTH_FIRST, Controls
from memory.transfer.importing.parsed_files import RawRow

DATE_FIELDS = ("created_at", "updated_at", "valid_until")
_DAY_AND_MONTH = re.compile(r"(?<![\d./:-])(\d{1,2})([./ -]) ?(\d{1,2})\2 ?(?:\d{4}|\d{2})(?![\d:])")
# A spreadsheet's count of days, for the years 1927 to 2173.
_SERIAL = re.compile(r"\d{5}(?:[.,]\d+)?")
_SERIAL_START = datetime(1899, 12, 30, tzinfo=UTC)
# dateutil would read UTC+2 as POSIX does, as two hours behind.
_BEFORE_AN_OFFSET = re.compile(r"(?:UTC|GMT)\s*(?=[+-])")


def date_orders(rows: Sequence[RawRow], chosen: str | None, controls: Controls) -> dict[str, str | None]:
    """The day and month order of each date field. It is None if none of the field's dates is ambiguous."""
    if chosen:
        return dict.fromkeys(DATE_FIELDS, chosen)
    seen: dict[str, dict[str, tuple[RawRow, str]]] = {name: {} for name in DATE_FIELDS}
    for row in rows:
        for written, value in row.fields.items():
            name = canonical_name(written) or ""
            if name in seen and isinstance(value, str) and (match := _DAY_AND_MONTH.search(value)):
                seen[name].setdefault(_order_shown(int(match[1]), int(match[3])), (row, value))
    return {name: _settled(name, shown, controls) for name, shown in seen.items()}


def is_ambiguous(dates: Sequence[str]) -> bool:
    """Whether a column has a date such as 03/04/2026, and nothing that settles its order."""
    matches = filter(None, map(_DAY_AND_MONTH.search, dates))
    shown = {_order_shown(int(match[1]), int(match[3])) for match in matches}
    return "either" in shown and len(shown & {DAY_FIRST, MONTH_FIRST}) != 1


def _order_shown(first: int, second: int) -> str:
    if first == second or min(first, second) > 12:
        return "neither"
    return DAY_FIRST if first > 12 else MONTH_FIRST if second > 12 else "either"


def _settled(name: str, shown: dict[str, tuple[RawRow, str]], controls: Controls) -> str | None:
    orders = shown.keys() & {DAY_FIRST, MONTH_FIRST}
    if len(orders) != 1 and "either" in shown:
        row, value = shown["either"]
        column = "has dates of both kinds" if orders else "has nothing that settles it"
        raise InvalidError(
            f"{row.place}: {name}: {value!r} could be day-first or month-first, and its column {column}. "
            f"Set {controls.date_order}."
        )
    return orders.pop() if len(orders) == 1 else None


def read_date(text: str, order: str | None) -> datetime | str:
    """Seconds or milliseconds since 1970 are passed on as they are."""
    text = text.strip()
    if re.fullmatch(r"(\d{9,10}|\d{13})(\.\d+)?", text):
        return text
    if _SERIAL.fullmatch(text):
        return _SERIAL_START + timedelta(seconds=round(float(text.replace(",", ".")) * 86_400))
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    day_first = order == DAY_FIRST and bool(_DAY_AND_MONTH.search(text))
    with suppress(ValueError, ArithmeticError):
        # dateutil fills in missing parts from the default, so two different defaults reveal an incomplete
        # date.
        first, second = (
            parser.parse(
                _BEFORE_AN_OFFSET.sub("", text[:100]), default=default, dayfirst=day_first, tzinfos=_zone
            )
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))  # noqa: DTZ001
        )
        if first == second:
            return first
    raise InvalidError("should be a whole date, such as 2030-12-31 or 2030-12-31 18:00 +01:00")


def _zone(name: str | None, offset: int | None) -> timezone | None:
    if name and offset is None:
        raise ValueError("An abbreviation such as CST names several zones.")
    return None if offset is None else timezone(timedelta(seconds=offset))
