"""Cuts paragraphs and code into pieces that are each about as long as the answer to one question."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from memory.text import sentences

# Prose up to the first length stays whole. Longer prose is cut into pieces of about the second.
WHOLE_PROSE, PROSE_PIECE = 600, 400
CODE_PIECE = 1200
# Text that has no space to cut at is cut here, well within a memory's limit.
LONGEST_PIECE = 4000
# No editor wraps a line that is shorter.
_WRAPPED_FROM = 40
_SENTENCE_END = re.compile(r"""[.!?。！？]["'”’)*_]{0,3}\Z""")
_CONTINUES = re.compile(r"(?:It|Its|This|That|These|Those|They|He|She|But|And|So|Then|Otherwise|However)\b")

# A text, and the number of the line on which it starts.
Located = tuple[int, str]


def ends_a_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-4:]))


def last_sentence(text: str) -> str:
    return text[sentences(text)[-1][0] :] if text.strip() else ""


def statements(lines: list[Located]) -> list[list[Located]]:
    """A paragraph is one statement if its lines were wrapped. In a plain list of notes, each line is one."""
    is_prose = bool(lines) and ends_a_sentence(lines[-1][1])
    if any(
        len(line) >= _WRAPPED_FROM
        and not ends_a_sentence(line)
        and not line.endswith((":", '",', "[", "{"))
        and (is_prose or following[0].islower())
        for (_, line), (_, following) in pairwise(lines)
    ):
        return [lines]
    found: list[list[Located]] = []
    for number, line in lines:
        is_one_word = " " not in line and line.isascii() and not line.endswith(":")
        follows_a_label = bool(found) and found[-1][-1][1].endswith(":")
        if found and (line.endswith(":") if follows_a_label else is_one_word or _CONTINUES.match(line)):
            found[-1].append((number, line))
        else:
            found.append([(number, line)])
    return found


def joined(lines: list[Located]) -> str:
    """A break after a short line was meant, and is kept."""
    texts = [text for _, text in lines]
    breaks = [" " if len(text) >= _WRAPPED_FROM or text.endswith(",") else "\n" for text in texts[:-1]]
    return "".join(text + after for text, after in zip(texts, [*breaks, ""], strict=False))


def split_prose(text: str) -> Iterator[tuple[int, str]]:
    """Each piece with its offset."""
    if len(text) <= WHOLE_PROSE:
        return iter([(0, text)])
    ends = (end for _, end in sentences(text) if text[end : end + 1].isspace() or not text[end - 1].isascii())
    return _pieces(text, ends, PROSE_PIECE)


def split_code(code: str) -> Iterator[tuple[int, str]]:
    return _pieces(code, (match.end() for match in re.finditer("\n", code)), CODE_PIECE)


def _pieces(text: str, cuts: Iterable[int], size: int) -> Iterator[tuple[int, str]]:
    start = 0
    for end, following in pairwise([*cuts, len(text), len(text) + size + 1]):
        if following - start > size:
            for offset in range(start, end, LONGEST_PIECE):
                piece = text[offset : min(offset + LONGEST_PIECE, end)]
                if piece.strip():
                    yield offset + len(piece) - len(piece.lstrip()), piece.strip("\n").rstrip()
            start = end
