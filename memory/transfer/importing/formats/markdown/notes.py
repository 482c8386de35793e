"""Turns blocks into notes that make sense alone.

A block may mean the wrong thing without the words that lead into it, so its note starts with them. "Deploy on
Fridays" under "Never do these:" becomes "Never do these: Deploy on Fridays".
"""

import re
from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate, zip_longest

from memory.transfer.field_names import CONTENT_NAMES, canonical_name, letters_of
from memory.transfer.importing.formats.markdown import markup
from memory.transfer.importing.formats.markdown.blocks import Block, Document, Kind
from memory.transfer.importing.formats.markdown.outline import MAX_HEADING, Section
from memory.transfer.importing.formats.markdown.splitting import (
    ends_a_sentence,
    last_sentence,
    split_code,
    split_prose,
)

# A longer lead-in is a note of its own, and only its last sentence is repeated.
MAX_LEAD_IN = 300
# Together, the lead-ins of a deeply nested bullet get this many characters, the nearest first.
MAX_LEAD_INS = 600
_MAX_LABEL_WORDS = 8
_BOLD = re.compile(r"\*\*[^*]+\*\*|__[^_]+__")


@dataclass(frozen=True)
class Note:
    line: int
    content: str
    sections: tuple[Section, ...]
    is_task: bool = False


@dataclass
class Notes:
    notes: list[Note] = field(default_factory=list)
    # Tables whose columns are all the ledger's own fields. They are read as a spreadsheet is.
    sheets: list[Block] = field(default_factory=list)
    left_out: list[tuple[int, str]] = field(default_factory=list)


def write_notes(document: Document, files: set[str]) -> Notes:
    found = Notes(left_out=list(document.left_out))
    blocks = [block for block in document.blocks if _is_kept(block, files, found.left_out)]
    leaders = _leaders(blocks)
    repeated = set[Block]()
    # From the end, so that it is known of each lead-in and heading whether a later note holds its words.
    for block in reversed(blocks):
        lead_ins = _lead_ins(block, leaders)
        if block.kind == Kind.TABLE and _is_a_sheet(block):
            found.sheets.insert(0, block)
            texts = []
        elif block.section:
            texts = list(_of_a_heading(block, block.section, found.left_out))
        elif block in repeated and not ends_a_sentence(block.text):
            continue
        else:
            texts = list(_texts_of(block))
        if _has_an_empty_column(block):
            found.left_out.append((block.line, "names a column that has no values"))
        if texts or block.rows:
            repeated.update(leader for leader, words in lead_ins if words == leader.text and texts)
            for section in block.sections:
                section.has_content = True
        opening = "".join(_as_lead_in(words) + " " for _, words in lead_ins)
        if block.kind == Kind.CODE and opening:
            opening = f"{opening.rstrip()}\n"
        found.notes += [
            Note(line, opening + text, block.sections, block.is_task) for line, text in texts[::-1]
        ]
    found.notes.reverse()
    return found


def _is_kept(block: Block, files: set[str], left_out: list[tuple[int, str]]) -> bool:
    if block.struck_out:
        left_out += [(line, markup.STRUCK_OUT) for line in range(block.line, block.last_line + 1)]
        return False
    is_prose = block.kind in (Kind.PARAGRAPH, Kind.BULLET)
    is_navigation = block.kind == Kind.PARAGRAPH and markup.is_only_a_wiki_link(block.text)
    if is_navigation or (is_prose and markup.is_only_a_link(block.text, files)):
        left_out += [(line, "only links to another note") for line, _ in block.lines]
        return False
    return True


def _leaders(blocks: list[Block]) -> dict[Block, Block]:
    """For each block, the one that leads into it: a paragraph just before it, or else its parent bullet."""
    leaders, previous = dict[Block, Block](), dict[Block | None, Block]()
    for last, block in zip([None, *blocks], blocks, strict=False):
        before, leader = previous.get(block.parent), block.parent
        if (
            last
            and block.kind in (Kind.CODE, Kind.TABLE)
            and last.kind == Kind.BULLET
            and last.text.endswith(":")
        ):
            # People often do not indent the code that a bullet introduces.
            leader = last
        elif before and before.kind == Kind.PARAGRAPH and _introduces(before.text, block.kind):
            leader = before
        elif before and (block.continues or before.kind == block.kind == Kind.BULLET):
            leader = leaders.get(before)
        if leader:
            leaders[block] = leader
        previous[block.parent] = block
    return leaders


def _introduces(text: str, kind: Kind) -> bool:
    if kind in (Kind.HEADING, Kind.RULE):
        return False
    if kind == Kind.CODE or text.rstrip("*_").endswith((":", "：")):
        return True
    is_label = len(text.split()) <= _MAX_LABEL_WORDS and kind != Kind.PARAGRAPH
    return not ends_a_sentence(text) and (is_label or bool(_BOLD.fullmatch(text)))


def _lead_ins(block: Block, leaders: dict[Block, Block]) -> list[tuple[Block, str]]:
    """Each block that leads into it, the outermost first, with the words of it that are repeated."""
    found, room = list[tuple[Block, str]](), MAX_LEAD_INS
    while (leader := leaders.get(block)) and room > 0:
        is_whole = leader.kind == Kind.BULLET and len(leader.text) <= MAX_LEAD_IN
        words = leader.text if is_whole else last_sentence(leader.text)
        if 0 < len(words) <= MAX_LEAD_IN:
            found.insert(0, (leader, words))
        # Of several labels in a row, only the last is about what follows.
        if leader.kind == Kind.PARAGRAPH and (above := leaders.get(leader)) and above is not leader.parent:
            break
        block, room = leader, room - len(words) - 1
    return found


def _as_lead_in(words: str) -> str:
    return words if words.rstrip("*_")[-1:] in ":.!?：。" else f"{words}:"


def _texts_of(block: Block) -> Iterator[tuple[int, str]]:
    if block.kind == Kind.CODE:
        fence, line, position = "````" if "```" in block.text else "```", block.line + 1, 0
        pieces = list(split_code(block.text)) or [(0, "")] * markup.has_words(block.language)
        for offset, piece in pieces:
            line, position = line + block.text.count("\n", position, offset), offset
            yield line, f"{fence}{block.language[:MAX_LEAD_IN]}\n{piece}\n{fence}"
    elif block.kind == Kind.TABLE:
        (_, header), *rows = block.rows
        for line, cells in rows or block.rows:
            text = _labelled(header if rows else [], cells)
            yield from ((line, piece) for _, piece in split_prose(text) if text)
    elif markup.has_words(block.text):
        starts = list(accumulate(len(text) + 1 for _, text in block.lines))
        for offset, piece in split_prose(block.text):
            yield block.lines[bisect(starts, offset)][0], piece.strip()


def _labelled(header: list[str], cells: list[str]) -> str:
    pairs = zip_longest(header, cells, fillvalue="")
    return "; ".join(
        f"{markup.plain_heading(name)}: {cell}" if name else cell for name, cell in pairs if cell
    )


def _has_an_empty_column(block: Block) -> bool:
    columns = zip_longest(*(cells for _, cells in block.rows))
    return len(block.rows) > 1 and any(name and not any(cells) for name, *cells in columns)


def _is_a_sheet(table: Block) -> bool:
    names = list(filter(None, table.rows[0][1]))
    has_content = [letters_of(name) in CONTENT_NAMES for name in names]
    return sum(has_content) == 1 and all(
        one or canonical_name(name) for one, name in zip(has_content, names, strict=True)
    )


def _of_a_heading(
    block: Block, section: Section, left_out: list[tuple[int, str]]
) -> Iterator[tuple[int, str]]:
    """Rules files often write a whole rule as a heading, with nothing under it."""
    if len(block.text) > MAX_HEADING or (not section.has_content and len(block.text.split()) > 2):
        yield from ((block.line, piece.strip()) for _, piece in split_prose(block.text))
    elif not section.has_content and block.text:
        left_out.append((block.line, "is a heading with nothing under it"))
