"""The fields at the top of a note. They are often not valid YAML, and no fault in them may cost the note."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import yaml

from memory.errors import InvalidError
from memory.transfer.field_names import canonical_name
from memory.transfer.importing.rows import check_field

_BLOCK = re.compile(
    r"---[ \t]*\n(?=(?:[ \t]*+\n|#.*\n)*+[\w-][\w -]{0,60}:(?:\s|\Z))((?:.*\n)*?)---[ \t]*$", re.MULTILINE
)
# Some tools put many memories in one file, each under front matter that starts with its id.
_NEXT_MEMORY = re.compile(r"^(?=---[ \t]*\nid:)", re.MULTILINE)
_NEXT_ENTRY = re.compile(r"\n(?=[^\s#-][^:\n]{0,60}:(?:\s|\Z))")
_PLACEHOLDER = re.compile(r"""["']?(?:\{\{.*\}\}|<%.*%>)["']?""")
# PyYAML's time grows with the square of the nesting.
_MAX_BRACKETS = 200
# Each memory of the file inherits the front matter, and these suit only one.
_OF_ONE_MEMORY = {"id", "supersedes", "links", "superseded_by"}


@dataclass(frozen=True)
class Page:
    """Front matter, which may be empty, with the text under it."""

    line: int
    fields: dict[str, Any]
    body: str
    body_line: int

    @property
    def is_a_template(self) -> bool:
        return any(isinstance(one, str) and _PLACEHOLDER.fullmatch(one) for one in self.fields.values())

    def text_of(self, name: str) -> str:
        value = self.fields.get(name)
        return value if isinstance(value, str) else ""


def read_pages(text: str) -> Iterator[Page]:
    line = 1
    for part in _NEXT_MEMORY.split(text) if _NEXT_MEMORY.match(text.lstrip()) else [text]:
        start = len(part) - len(part.lstrip())
        front = _BLOCK.match(part, start)
        end = front.end() if front else 0
        fields = dict(_entries(front[1])) if front else {}
        yield Page(line + part.count("\n", 0, start), fields, part[end:], line + part.count("\n", 0, end))
        line += part.count("\n")


def ledger_fields(fields: dict[str, Any], *, of_one_memory: bool) -> dict[str, Any]:
    """A value that the ledger would refuse is kept in metadata, unless it says whose the note is."""
    known, others = dict[str, Any](), dict[str, Any]()
    for written, value in fields.items():
        name = "tags" if written == "categories" and "tags" not in fields else canonical_name(written)
        if name == "content" or (name in _OF_ONE_MEMORY and not of_one_memory):
            others[f"file {written}"] = value
        elif name and name not in known and (name == "user_id" or _is_accepted(name, value)):
            known[name] = value
        else:
            others[written] = value
    return known | {"metadata": others | known.get("metadata", {})}


def _is_accepted(name: str, value: object) -> bool:
    try:
        check_field(name, value)
    except InvalidError:
        return False
    return True


def _entries(source: str) -> Iterator[tuple[str, Any]]:
    """Each is read by itself, so that one which is not YAML leaves the others whole."""
    for entry in _NEXT_ENTRY.split(f"\n{source}")[1:]:
        name, _, written = entry.partition(":")
        if value := _value(written):
            yield name.strip().lower(), value


def _value(written: str) -> Any:
    text = written.strip()
    # YAML would end a plain sentence at " #".
    if "\n" not in text and not text.startswith(("[", "'", '"', "- ")) and not written.startswith("\n"):
        return text
    if text.count("[") + text.count("{") > _MAX_BRACKETS:
        return text
    source = f"value:{written}".replace("value:\xa0", "value: ")
    try:
        # Aliases can multiply a few lines into gigabytes.
        if any(isinstance(event, yaml.AliasEvent) for event in yaml.parse(source, yaml.BaseLoader)):
            return text
        # BaseLoader reads every value as a string, so that a name such as `no` does not become False.
        loaded = yaml.load(source, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        return text
    return loaded["value"] if isinstance(loaded, dict) and list(loaded) == ["value"] else text
