"""Bullets under headings, or one memory a file with front matter."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any

import yaml

from memory.errors import InvalidError
from memory.records import MemoryType, Status
from memory.transfer.importing.formats.bullets import read_bullets
from memory.transfer.importing.parsed_files import ParsedFiles, with_choice

NAME = "Markdown"
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(?=\s*[\w-]+:)(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)
_STRUCTURE = re.compile(r"^[ \t]*(?:#{1,6}|[-*+]|\d+[.)])[ \t\xa0]", re.MULTILINE)
# Language models write these two fields unquoted even when they contain colons, which is invalid YAML.
_PLAIN_SENTENCE = re.compile(
    r"^(name|description):[ \t\xa0]+(?![\"'|>\s])(.*\S)[ \t]*$(?!\n[ \t]+\S)", re.MULTILINE
)
_OF_ONE_MEMORY = {"id", "content", "supersedes", "links"}


def looks_like(text: str) -> bool:
    return text.lstrip().startswith("---") or bool(_STRUCTURE.search(text.replace("\r", "\n")))


def read(parsed: ParsedFiles, text: str, name: str, files: Sequence[str]) -> str:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    # Text pasted from a web page may have a no-break space after a heading's or bullet's marker.
    text = re.sub(r"(?m)^([ \t]*(?:#+|[-*+]|\d+[.)]))\xa0", r"\1 ", text)
    fields: dict[str, Any] = {}
    if front := _FRONT_MATTER.match(text):
        try:
            fields = _front_matter(front[1])
        except InvalidError as error:
            parsed.reject(parsed.at(1), error)
            return NAME
        if fields.keys() & {"name", "description", "type"}:
            parsed.add(parsed.at(1), _one_memory(fields, text[front.end() :].strip()))
            return NAME
        text = "\n" * front[0].count("\n") + text[front.end() :]
    _read_bullets(parsed, text, name, files, fields)
    return NAME


def _front_matter(source: str) -> dict[str, Any]:
    source = _PLAIN_SENTENCE.sub(lambda line: f"{line[1]}: '" + line[2].replace("'", "''") + "'", source)
    try:
        # Aliases can multiply a few lines into gigabytes.
        if any(isinstance(event, yaml.AliasEvent) for event in yaml.parse(source, yaml.BaseLoader)):
            raise InvalidError("front matter: YAML aliases are not read")
        # BaseLoader reads every value as a string, so that a name such as `no` does not become False.
        fields = yaml.load(source, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        raise InvalidError(
            f"front matter: is not valid YAML ({getattr(error, 'problem', 'too deep')})"
        ) from None
    return (
        {str(key).strip().lower(): value for key, value in fields.items()} if isinstance(fields, dict) else {}
    )


def _one_memory(fields: dict[str, Any], body: str) -> dict[str, Any]:
    metadata = fields.get("metadata")
    kind = fields.pop("type", None) or (metadata.pop("type", None) if isinstance(metadata, dict) else None)
    fields = {"subject": fields.pop("name", None)} | fields | {"content": body or fields.get("description")}
    return with_choice(with_choice(fields, "type", kind, MemoryType), "status", fields.get("status"), Status)


def _read_bullets(
    parsed: ParsedFiles, text: str, name: str, files: Sequence[str], front: dict[str, Any]
) -> None:
    # Every bullet inherits the front matter. Fields that suit only one memory are renamed and kept as
    # metadata.
    shared = {f"file {key}" if key in _OF_ONE_MEMORY else key: value for key, value in front.items()}
    shared = with_choice(shared, "status", shared.get("status"), Status)
    bullets, left_out = read_bullets(text, {PurePosixPath(file).name for file in files})
    for bullet in bullets:
        own = {"content": bullet.content, "subject": bullet.subject or shared.get("subject")}
        parsed.add(parsed.at(bullet.line), shared | own, f"{name}\n{bullet.subject}")
    if left_out:
        parsed.notes.append(f"Paragraphs of {name} that are not bullets, and were left out: {left_out}.")
