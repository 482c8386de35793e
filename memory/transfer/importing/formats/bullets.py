"""Reads Markdown bullets.

Each is prefixed with its lead-ins: the parent bullets or line that introduce it.
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import PurePosixPath
from urllib.parse import unquote

from markdown_it import MarkdownIt

# A longer lead-in is treated as a note of its own, and is not repeated in every bullet below it.
MAX_LEAD_IN = 300
_LINK = re.compile(r"(?:\[[^\]]*\]\((?!\w+:)<?([^)#>]+)[^)]*\)|\[\[[^\]]+\]\])(\s*[-–—:]\s.*)?\.?", re.DOTALL)
_INTRODUCES = re.compile(r".*[:：][*_]*|\*\*[^*]+\*\*")


@dataclass(frozen=True)
class Bullet:
    line: int
    content: str
    subject: str


@dataclass(eq=False)
class _Block:
    line: int
    is_bullet: bool
    headings: tuple[str, ...]
    # The bullet that it is nested in, or the paragraph that introduces its list.
    above: "_Block | None" = None
    parts: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n".join(self.parts)

    @property
    def ending(self) -> str:
        return self.text.rstrip("*_")[-1:]

    def lead_ins(self) -> list["_Block"]:
        if self.above is None:
            return []
        return self.above.lead_ins() + [self.above] * (0 < len(self.above.text) <= MAX_LEAD_IN)


def read_bullets(text: str, files: set[str]) -> tuple[list[Bullet], int]:
    """The bullets, and how many paragraphs were left out."""
    blocks = _blocks(text)
    bullets = [one for one in blocks if one.is_bullet and one.text and not _is_only_a_link(one.text, files)]
    leading = {above for bullet in bullets for above in bullet.lead_ins()}
    # A lead-in such as "Never do these:" means nothing alone, so only whole sentences also become memories.
    bullets = [one for one in bullets if one not in leading or one.ending in ".!。"]
    # "Preferences" under both Ana and Ben must not become one subject.
    uses = Counter(path[-1] for path in {one.headings for one in bullets})
    left_out = sum(not block.is_bullet and block not in leading for block in blocks)
    return [_as_bullet(one, uses[one.headings[-1]] > 1) for one in bullets], left_out


def _as_bullet(block: _Block, heading_repeats: bool) -> Bullet:
    content = " ".join([*map(_as_lead_in, block.lead_ins()), block.text])
    subject = ": ".join(block.headings[-2:]) if heading_repeats else block.headings[-1]
    return Bullet(block.line, content, subject)


def _as_lead_in(block: _Block) -> str:
    return block.text if block.ending in ":.!?：。" else f"{block.text}:"


def _blocks(source: str) -> list[_Block]:
    blocks: list[_Block] = []
    open_bullets: list[_Block] = []
    headings, introduction = dict[str, str](), None
    for before, token in pairwise(MarkdownIt().disable("inline").parse(source)):
        line, path = token.map[0] + 1 if token.map else 0, tuple(headings.values()) or ("",)
        if token.type == "list_item_open":
            blocks.append(_Block(line, True, path, open_bullets[-1] if open_bullets else introduction))
            open_bullets.append(blocks[-1])
        elif token.type == "list_item_close":
            open_bullets.pop()
        elif token.type == "hr":
            introduction = None
        elif token.content and token.type != "html_block":
            text = re.sub(r"\s*\n\s*", " ", token.content) if token.type == "inline" else token.content
            if open_bullets:
                open_bullets[-1].parts.append(text.strip())
            elif before.type == "heading_open":
                higher = {level: title for level, title in headings.items() if level < before.tag}
                headings, introduction = higher | {before.tag: text}, None
            else:
                blocks.append(_Block(line, False, path, parts=[text]))
                introduction = blocks[-1] if token.type == "inline" and _INTRODUCES.fullmatch(text) else None
    return blocks


def _is_only_a_link(bullet: str, files: set[str]) -> bool:
    """Whether the bullet is only a link, or a link with a summary of a file that is also being imported."""
    link = _LINK.fullmatch(bullet)
    return link is not None and (not link[2] or PurePosixPath(unquote(link[1] or "")).name in files)
