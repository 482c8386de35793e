"""CommonMark's blocks, changed where it would hide or drop what people write in notes."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

# The parser recurses, and drops the rest of a file that is nested beyond its limit. So from this level on,
# which is 100 lists deep, each line is taken as it is.
_DEEPEST_LEVEL = 200
_ONLY_TAGS = re.compile(r"(?:</?[A-Za-z][\w.-]*(?:[\s/][^<>]*)?>\s*)+")
_BULLET = re.compile(r"(?:[-*+]|\d+[.)]) ")
_TAGGED_TITLE = re.compile(r"(?:<details[^<>]*>\s*)?<(summary|h[1-6])[^<>]*>(.*)</\1>", re.IGNORECASE)


def parse(source: str) -> list[Token]:
    """Besides the usual tokens, gives `tags`, `tagged_title`, `comment` and `too_deep`."""
    source = "\n".join(_dedented(source.split("\n")))
    return _PARSER.parse(source, {"last_comment_end": source.rfind("-->")})


def _dedented(lines: list[str]) -> Iterator[str]:
    """People indent what is within tags. CommonMark would join such bullets into one."""
    removed, follows_tags = 0, True
    for line in lines:
        if text := line.lstrip(" \t"):
            indent = len(line) - len(text)
            removed = indent if follows_tags and _BULLET.match(text) else min(removed, indent)
            follows_tags = bool(_ONLY_TAGS.fullmatch(text))
        yield line[removed:]


def _text_of(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]].rstrip()


def _push(state: StateBlock, kind: str, content: str, first: int, end: int, tag: str = "") -> None:
    token = state.push(kind, tag, 0)
    token.content, token.map, state.line = content, [first, end], end


def _markup_line(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """CommonMark takes all that follows such a line for HTML, bullets too."""
    text = _text_of(state, line)
    if title := _TAGGED_TITLE.fullmatch(text):
        kind, content, tag = "tagged_title", title[2], title[1].lower()
    elif _ONLY_TAGS.fullmatch(text):
        kind, content, tag = "tags", text, ""
    else:
        return False
    if not silent:
        _push(state, kind, content, line, line + 1, tag)
    return True


def _comment(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A comment that has its lines to itself. It may hold blank lines and bullets."""
    if not _text_of(state, line).startswith("<!--") or state.bMarks[line] > state.env["last_comment_end"]:
        return False
    for last in range(line, end):
        text = _text_of(state, last)
        if "-->" in text or (last > line and text.startswith("<!--")):
            break
    if not text.endswith("-->") or text.count("-->") > 1:
        return False
    if not silent:
        _push(state, "comment", state.getLines(line, last + 1, 0, False), line, last + 1)
    return True


def _too_deep(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    if state.level < _DEEPEST_LEVEL:
        return False
    _push(state, "too_deep", _text_of(state, line).lstrip("-*+> "), line, line + 1)
    return True


def _build() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": 2 * _DEEPEST_LEVEL}).enable("table")
    # In notes, an indented line is far more often a bullet than code. A link's definition is kept as text.
    parser.disable(["inline", "text_join", "code", "reference"])
    interrupts = ["paragraph", "blockquote"]
    parser.block.ruler.before("table", "too_deep", _too_deep)
    parser.block.ruler.before("table", "comment", _comment, {"alt": interrupts})
    parser.block.ruler.before("table", "markup_line", _markup_line, {"alt": interrupts})
    return parser


_PARSER = _build()
