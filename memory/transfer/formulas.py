"""Keeps text from being run as a formula by a spreadsheet, in a way that an import can reverse."""

import re

# A formula after apostrophes gets one more as well, so that an import removes only the one that was added.
_RISKY = re.compile(r"'*[=+\-@\t\r＝＋－＠]")


def guarded(cell: str) -> str:
    return f"'{cell}" if _RISKY.match(cell) else cell


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _RISKY.match(cell) else cell
