"""The marks within a line that change what it says: struck-out text, comments, checkboxes and tags."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import unquote

STRIKING_TAGS = {"del", "s", "strike"}
STRUCK_OUT, COMMENT = "is struck out", "is a comment"
# These only lay text out. Any other tag's name, such as `never`, says something about the text within it.
LAYOUT_TAGS = frozenset(
    "a article b blockquote body br center code dd details div dl dt em font hr html i img kbd li ol p "  # noqa: SIM905
    "picture pre section small source span strong sub sup table tbody td th thead tr u ul".split()
)
# Code comes first, so that what looks like a mark within it is passed over.
_HIDDEN = re.compile(
    r"(?P<code>`[^`]*`)|(?P<comment><!--(?:(?!<!--|-->).)*-->)|~~(?=[^\s~])(?:(?!~~).)+~~"
    r"|<(?:del|s|strike)>(?:(?!</?(?:del|s|strike)>).)*</(?:del|s|strike)>",
    re.DOTALL | re.IGNORECASE,
)
_TAG = re.compile(r"<(/?)([A-Za-z][\w.-]*)([\s/][^<>]*)?>")
_ATTRIBUTE_VALUE = re.compile(r"""=\s*(?:"([^"]*)"|'([^']*)')""")
_CHECKBOX = re.compile(r"\[([ xX])\]\s+")
_LINK = re.compile(r"\[[^\]]*\]\((?!\w+:)<?([^)#>]*+)[^)]*\)(\s*+[-–—:]\s.*)?\.?", re.DOTALL)
_WIKI_LINK = re.compile(r"!?\[\[[^\]]+\]\]")


@dataclass(frozen=True)
class Tag:
    name: str
    closes: bool
    # The values of its attributes.
    values: tuple[str, ...]

    @property
    def title(self) -> str:
        return "" if self.name in LAYOUT_TAGS else " ".join([self.name.replace("_", " "), *self.values])


def tags_in(text: str) -> list[Tag]:
    return [
        Tag(name.lower(), bool(slash), tuple(map("".join, _ATTRIBUTE_VALUE.findall(attributes))))
        for slash, name, attributes in _TAG.findall(text)
    ]


def has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def without_hidden(text: str) -> tuple[str, list[tuple[int, str]]]:
    """The text without what is struck out or a comment. For each line of those, its number and the cause."""
    kept, removed, position, line = [], [], 0, 0
    for match in (match for match in _HIDDEN.finditer(text) if not match["code"]):
        before = text[position : match.start()]
        line += before.count("\n")
        cause = COMMENT if match["comment"] else STRUCK_OUT
        removed += [
            (number, cause) for number, one in enumerate(match[0].split("\n"), line) if has_words(one)
        ]
        line += match[0].count("\n")
        kept += [
            before.rstrip(" ") if text.startswith(" ", match.end()) else before,
            "\n" * match[0].count("\n"),
        ]
        position = match.end()
    return "".join([*kept, text[position:]]), removed


def unwrapped(line: str) -> str:
    """`<rule>Be brief</rule>` becomes "rule: Be brief". A sentence may be about its tags, so those stay."""
    opening = _TAG.match(line)
    closing = f"</{opening[2]}>" if opening else ""
    if not opening or not line.endswith(closing) or line.count(closing) > 1:
        return line
    title, inner = tags_in(opening[0])[0].title, line[opening.end() : -len(closing)].strip()
    return f"{title}: {inner}" if title else inner


def as_task(text: str) -> str | None:
    box = _CHECKBOX.match(text)
    return f"{'To do' if box[1] == ' ' else 'Done'}: {text[box.end() :]}" if box else None


def is_only_a_link(text: str, files: set[str]) -> bool:
    """A link to a file, alone or with a summary of a file that is also being imported."""
    link = _LINK.fullmatch(text)
    return link is not None and (not link[2] or PurePosixPath(unquote(link[1])).name in files)


def is_only_a_wiki_link(text: str) -> bool:
    return bool(_WIKI_LINK.fullmatch(text))


def plain_heading(text: str) -> str:
    return " ".join(text.replace("**", "").split()).rstrip(":")


def without_checkbox(text: str) -> str:
    return text[3:] if text[:3].lower() in ("[ ]", "[x]") else text
