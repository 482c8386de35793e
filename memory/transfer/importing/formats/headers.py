"""Finds a table's header among its first rows."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from memory.transfer.field_names import CONTENT_NAMES, canonical_name, letters_of
from memory.transfer.importing.formats.columns import is_known

Cells = Sequence[str]
# Each row's line, and its cells.
Rows = Sequence[tuple[int, Cells]]
# A title, a date and some notes may stand above the header.
ROWS_SEARCHED = 30
_LONGEST_NAME = 60


def filled(cells: Cells) -> list[str]:
    return [cell.strip() for cell in cells if cell.strip()]


def header_score(cells: Cells) -> int:
    """Count the ledger fields that the cells name. The score is 0 unless one of them is the content."""
    names = {letters_of(cell) for cell in cells}
    return len(set(filter(None, map(canonical_name, cells))) | {"content"}) if names & CONTENT_NAMES else 0


def find_header(rows: Rows) -> int | None:
    """The position of the header among rows that are not blank. None if the table starts with its data."""
    first = rows[:ROWS_SEARCHED]
    usual_width = median(len(filled(cells)) for _, cells in first) if first else 0
    first_full = next(
        (place for place, (_, cells) in enumerate(first) if len(filled(cells)) >= usual_width), 0
    )
    ranks = {}
    for place, ((line, cells), (next_line, below)) in enumerate(pairwise([*first, (0, [])])):
        names, is_attached = filled(cells), next_line in (0, line + 1)
        known, is_exact = sum(map(is_known, names)), "content" in map(letters_of, names)
        # pandas writes its index under a blank name.
        has_an_index = is_attached and not cells[0].strip() and bool(filled(below[:1]))
        is_alone = len(names) == 1 < usual_width and not is_exact and not has_an_index
        is_a_title = is_alone and (len(cells) > 1 or not is_attached)
        # Further down, one such word is more likely to be a cell's value.
        if not is_a_title and (header_score(names) or known > 1 or (known and place <= first_full)):
            ranks[place] = known, len(names), is_exact, is_attached
    if ranks:
        return max(ranks, key=ranks.__getitem__)
    return first_full if len(first) > first_full + 1 and _are_names(filled(first[first_full][1])) else None


def _are_names(cells: list[str]) -> bool:
    """Whether a row reads as the names of columns, though none of them is known."""
    if len(cells) == 1 or cells[-1].endswith("."):
        return False
    are_words = (
        cell[0].isalpha() and len(cell) <= _LONGEST_NAME and len(cell.split()) <= 4 for cell in cells
    )
    return sum(are_words) >= len(cells) - (len(cells) > 3) and len(set(cells)) == len(cells)
