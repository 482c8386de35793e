"""Bullets under headings, or one memory a file with front matter."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token

from memory.errors import InvalidError
from memory.records import MemoryType, Status
from memory.transfer.reading import Reading, with_choice

NAME = "Markdown"
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(?=\s*[\w-]+:)(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)
_STRUCTURE = re.compile(r"^[ \t]*(?:#{1,6}|[-*+]|\d+[.)])[ \t\xa0]", re.MULTILINE)
# Models write these two as plain sentences, colons and all, which YAML would refuse.
_PLAIN_SENTENCE = re.compile(
    r"^(name|description):[ \t\xa0]+(?![\"'|>\s])(.*\S)[ \t]*$(?!\n[ \t]+\S)", re.MULTILINE
)
_POINTER = re.compile(
    r"(?:\[[^\]]*\]\((?!\w+:)<?([^)#>]+)[^)]*\)|\[\[[^\]]+\]\])(\s*[-–—:]\s.*)?\.?", re.DOTALL
)


def looks_like(text: str) -> bool:
    return text.lstrip().startswith("---") or bool(_STRUCTURE.search(text.replace("\r", "\n")))


def read(reading: Reading, text: str, name: str, files: Sequence[str]) -> str:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    # Text pasted from a web page has no-break spaces after its marks.
    text = re.sub(r"(?m)^([ \t]*(?:#+|[-*+]|\d+[.)]))\xa0", r"\1 ", text)
    if front := _FRONT_MATTER.match(text):
        try:
            fields = _front_matter(front[1])
        except InvalidError as error:
            reading.reject(reading.at(1), error)
            return NAME
        if fields.keys() & {"name", "description", "type"}:
            reading.add(reading.at(1), _one_memory(fields, text[front.end() :].strip()))
            return NAME
        text = "\n" * front[0].count("\n") + text[front.end() :]
    _read_bullets(reading, text, name, {PurePosixPath(file).name for file in files})
    return NAME


def _front_matter(source: str) -> dict[str, Any]:
    source = _PLAIN_SENTENCE.sub(lambda line: f"{line[1]}: '" + line[2].replace("'", "''") + "'", source)
    try:
        # Aliases can multiply a few lines into gigabytes.
        if any(isinstance(event, yaml.AliasEvent) for event in yaml.parse(source, yaml.BaseLoader)):
            raise InvalidError("front matter: YAML aliases are not read")
        # The base loader makes only text, so that a name such as `no` stays one.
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


def _read_bullets(reading: Reading, text: str, name: str, files: set[str]) -> None:
    blocks = list(_blocks(MarkdownIt().disable("inline").parse(text)))
    bullets, headings = [], dict[str, str]()
    for kind, line, content in blocks:
        if kind.startswith("h"):
            headings = {level: title for level, title in headings.items() if level < kind} | {kind: content}
        elif kind == "bullet" and content and not _only_points(content, files):
            bullets.append((line, content, tuple(headings.values()) or ("",)))
    # "Preferences" under both Ana and Ben must not become one subject.
    uses = Counter(path[-1] for path in {path for _, _, path in bullets})
    for line, content, path in bullets:
        subject = ": ".join(path[-2:]) if uses[path[-1]] > 1 else path[-1]
        reading.add(reading.at(line), {"content": content, "subject": subject}, f"{name}\n{subject}")
    others = sum(kind == "other" for kind, _, _ in blocks)
    if others:
        reading.notes.append(f"Paragraphs of {name} that are not bullets, and were left out: {others}.")


def _blocks(tokens: list[Token]) -> Iterator[tuple[str, int, str]]:
    """Each is "bullet", "h1" to "h6" or "other". A nested bullet is one of its own."""
    blocks: list[tuple[str, int, list[str]]] = []
    open_bullets: list[list[str]] = []
    for before, token in pairwise(tokens):
        line = token.map[0] + 1 if token.map else 0
        if token.type == "list_item_open":
            open_bullets.append([])
            blocks.append(("bullet", line, open_bullets[-1]))
        elif token.type == "list_item_close":
            open_bullets.pop()
        elif token.content and token.type != "html_block":
            text = re.sub(r"\s*\n\s*", " ", token.content) if token.type == "inline" else token.content
            if open_bullets:
                open_bullets[-1].append(text.strip())
            else:
                blocks.append((before.tag if before.type == "heading_open" else "other", line, [text]))
    return ((kind, line, "\n".join(parts)) for kind, line, parts in blocks)


def _only_points(bullet: str, files: set[str]) -> bool:
    """Words after the link are a memory, unless they sum up a file that is being imported too."""
    link = _POINTER.fullmatch(bullet)
    return link is not None and (not link[2] or PurePosixPath(unquote(link[1] or "")).name in files)
