"""Which headings and tags stand over each part of a document, and what the file as a whole is about."""

import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath

MAX_SUBJECT, MAX_HEADING = 256, 100
# As the name of a file, a folder or a tag, these say nothing of what a note is about.
_GENERIC = frozenset(
    "agents claude content context copilot cursor cursorrules doc docs document file files gemini github "  # noqa: SIM905
    "index instructions md memories memory note notes prompt readme rules skill src text "
    "untitled upload".split()
)
_NUMBERING = re.compile(r"\d+[.)]\s+")
# Deeper than any heading, for the title of a part that is folded away.
SUMMARY_LEVEL = 7


@dataclass(eq=False)
class Section:
    line: int
    title: str
    # A heading's level. A tag has none, and lasts until it is closed.
    level: int = 0
    tag: str = ""
    struck_out: bool = False
    # Whether any memory or titled section lies within it.
    has_content: bool = False


@dataclass
class Outline:
    open: list[Section] = field(default_factory=list)

    def start(self, section: Section) -> tuple[Section, ...]:
        """Returns the sections that it lies within."""
        while section.level and self.open and self.open[-1].level >= section.level:
            self.open.pop()
        self.open.append(section)
        return tuple(self.open[:-1])

    def close(self, tag: str) -> None:
        for position in reversed(range(len(self.open))):
            if self.open[position].tag == tag:
                del self.open[position:]
                return

    @property
    def struck_out(self) -> bool:
        return any(section.struck_out for section in self.open)


def subject_of(file: str, title: str, sections: tuple[Section, ...]) -> str:
    """Such as "Mum: Health". The file's name and folder are added where the title does not say the same."""
    titles = [title, *(one.title for one in sections if not one.tag or _telling_words(one.title))]
    parts = [_NUMBERING.sub("", one, count=1) if _NUMBERING.match(one) else one for one in titles if one]
    path = PurePosixPath(file)
    for name in (path.stem, path.parent.name):
        said = set(_telling_words(" ".join(parts[:2])))
        if set(_telling_words(name)) - said:
            words = re.split(r"[\s_-]+", name.lstrip("."))
            parts.insert(0, " ".join(word for word in words if word.casefold() not in _GENERIC))
    parts = list({part.casefold(): part[:MAX_HEADING] for part in parts}.values())
    # The first says whose it is and the last what it is, so those between give way.
    while len(": ".join(parts)) > MAX_SUBJECT:
        del parts[1]
    return ": ".join(parts)


def _telling_words(text: str) -> list[str]:
    words = re.findall(r"[^\W\d_]+", text.casefold())
    return [word for word in words if word not in _GENERIC and (len(word) > 1 or not word.isascii())]
