"""Reads a document's tokens into blocks: paragraphs, bullets, code and tables, each under its headings."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import pairwise

from markdown_it.rules_block.table import escapedSplit
from markdown_it.token import Token

from memory.transfer.importing.formats.markdown import markup
from memory.transfer.importing.formats.markdown.outline import SUMMARY_LEVEL, Outline, Section
from memory.transfer.importing.formats.markdown.parser import parse
from memory.transfer.importing.formats.markdown.splitting import Located, joined, statements

_LINE_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)


class Kind(Enum):
    HEADING = auto()
    PARAGRAPH = auto()
    BULLET = auto()
    CODE = auto()
    TABLE = auto()
    RULE = auto()


@dataclass(eq=False)
class Block:
    kind: Kind
    line: int
    # A bullet's ends with its own text, before any blocks within it.
    last_line: int
    sections: tuple[Section, ...]
    # The bullet that it is nested in.
    parent: "Block | None" = None
    text: str = ""
    # The lines that `text` was joined from, each with one character between it and the next.
    lines: list[Located] = field(default_factory=list)
    # A table's header and rows, each with its line.
    rows: list[tuple[int, list[str]]] = field(default_factory=list)
    language: str = ""
    section: Section | None = None
    is_task: bool = False
    # Whether it is a further line of the paragraph before it.
    continues: bool = False
    struck_out: bool = False


@dataclass
class Document:
    blocks: list[Block] = field(default_factory=list)
    # The line and the cause of each part that no block holds.
    left_out: list[tuple[int, str]] = field(default_factory=list)


def read_blocks(source: str, first_line: int) -> Document:
    reader = _BlockReader(source, first_line)
    for before, token in pairwise([Token("", "", 0), *parse(source)]):
        reader.take(token, before)
    return reader.document


class _BlockReader:
    def __init__(self, source: str, first_line: int) -> None:
        self.source_lines, self.first_line = source.split("\n"), first_line
        self.closed_tags = {tag.name for tag in markup.tags_in(source) if tag.closes}
        self.document, self.outline = Document(), Outline()
        self.bullets: list[Block] = []
        self.table: Block | None = None
        # Of the token that is being read.
        self.last_line = first_line

    def take(self, token: Token, before: Token) -> None:
        line = self.first_line + (token.map[0] if token.map else 0)
        self.last_line = self.first_line + (token.map[1] - 1 if token.map else 0)
        match token.type:
            case "list_item_open":
                self.bullets.append(self._add(Kind.BULLET, line))
            case "list_item_close":
                self.bullets.pop()
            case "inline" if before.type == "heading_open" and not self.bullets:
                self._heading(line, token.content, int(before.tag[1]))
            case "inline" if before.type in ("paragraph_open", "heading_open"):
                self._paragraph(line, token.content)
            case "too_deep":
                self._paragraph(line, token.content)
            case "tagged_title":
                self._heading(
                    line, token.content, SUMMARY_LEVEL if token.tag == "summary" else int(token.tag[1])
                )
            case "tags":
                self._tags(line, token.content)
            case "comment":
                lines = enumerate(token.content.split("\n"), line)
                self.document.left_out += [
                    (number, markup.COMMENT) for number, one in lines if markup.has_words(one)
                ]
            case "fence":
                self._code(line, token)
            case "table_open":
                self.table = self._add(Kind.TABLE, line)
            case "tr_open" if self.table:
                self.table.rows.append((line, self._cells(line)))
            case "hr":
                self._add(Kind.RULE, line)

    def _add(self, kind: Kind, line: int) -> Block:
        parent = self.bullets[-1] if self.bullets else None
        block = Block(
            kind, line, line if kind == Kind.BULLET else self.last_line, tuple(self.outline.open), parent
        )
        block.struck_out = self.outline.struck_out or bool(parent and parent.struck_out)
        self.document.blocks.append(block)
        return block

    def _visible(self, line: int, text: str) -> tuple[str, bool]:
        """The text without its hidden parts, and whether all of its words were struck out."""
        visible, removed = markup.without_hidden(text)
        self.document.left_out += [(line + offset, cause) for offset, cause in removed]
        was_struck = any(cause == markup.STRUCK_OUT for _, cause in removed)
        return visible, was_struck and not markup.has_words(markup.without_checkbox(visible))

    def _heading(self, line: int, text: str, level: int) -> None:
        visible, struck_out = self._visible(line, text)
        title = markup.plain_heading(markup.unwrapped(visible.strip()))
        section = Section(line, title, level, struck_out=struck_out)
        above = self.outline.start(section)
        block = self._add(Kind.HEADING, line)
        block.sections, block.section, block.text = above, section, title

    def _tags(self, line: int, text: str) -> None:
        tags = markup.tags_in(text)
        if any(not tag.closes and tag.title and tag.name not in self.closed_tags for tag in tags):
            # It is never closed, so it is a placeholder such as <your name>, and part of the text.
            return self._paragraph(line, text)
        for tag in tags:
            if tag.closes:
                self.outline.close(tag.name)
            elif tag.name in self.closed_tags:
                struck_out = tag.name in markup.STRIKING_TAGS
                self.outline.start(Section(line, tag.title, tag=tag.name, struck_out=struck_out))
        if any(tag.values and not tag.title for tag in tags):
            self.document.left_out.append((line, "holds only HTML"))
        return None

    def _paragraph(self, line: int, text: str) -> None:
        visible, struck_out = self._visible(line, text)
        stripped = (markup.unwrapped(one.strip()) for one in visible.split("\n"))
        lines = [(number, one) for number, one in enumerate(stripped, line) if one]
        bullet = self.bullets[-1] if self.bullets else None
        if bullet and bullet is self.document.blocks[-1] and not bullet.struck_out and not bullet.lines:
            bullet.struck_out, bullet.last_line = struck_out, self.last_line
            if lines and (task := markup.as_task(lines[0][1])):
                bullet.is_task, lines[0] = True, (lines[0][0], task)
            bullet.lines, bullet.text = lines, " ".join(one for _, one in lines)
            return
        for statement in statements(lines):
            block = self._add(Kind.PARAGRAPH, statement[0][0])
            block.lines, block.text, block.continues = statement, joined(statement), statement[0] != lines[0]

    def _code(self, line: int, token: Token) -> None:
        block = self._add(Kind.CODE, line)
        block.text, block.language = token.content, token.info.strip()

    def _cells(self, line: int) -> list[str]:
        """They are read from the line itself, because the parser drops cells beyond the header's."""
        text = self.source_lines[line - self.first_line].lstrip("> \t").rstrip()
        cells = escapedSplit(text)[text.startswith("|") :]
        return [_LINE_BREAK.sub(" ", self._visible(line, cell)[0]).strip() for cell in cells]
