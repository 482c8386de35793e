"""Keeps text from being run as a formula by a spreadsheet, in a way that an import can reverse."""

import re

# Text that already starts with apostrophes gets one more, or the import would take one of its own.
_RISKY = re.compile(r"'*[=+\-@\t\r＝＋－＠]")


def guarded(cell: str) -> str:
    return f"'{cell}" if _RISKY.match(cell) else cell


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _RISKY.match(cell) else cell
