"""Reads a JSON document or JSON Lines, and detects which tool wrote it."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from memory.errors import InvalidError
from memory.transfer.field_names import CONTENT_NAMES, letters_of
from memory.transfer.importing.formats import (
    claude,
    continuity,
    jsonl,
    knowledge_graph,
    letta,
    mem0,
    memory_service,
    openmemory,
    transcripts,
)
from memory.transfer.importing.parsed_files import ParsedFiles, Place

_DECODER = json.JSONDecoder()
_BETWEEN_VALUES = re.compile(r"[\s,:]*")
# Where each tool keeps its rows.
_LISTS = (("memories",), ("results",), knowledge_graph.LISTS, letta.LISTS)
_TOOLS = (continuity, knowledge_graph, letta, claude, memory_service, openmemory, mem0, transcripts)
_KEYS_SHOWN = 12


def read(parsed: ParsedFiles, text: str, name: str) -> str:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if _is_lines(text):
        return _read_objects(parsed, _lines(parsed, text), {}, "JSONL")
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise InvalidError(f"{name}, line {error.lineno}: {jsonl.syntax_problem(error)}") from None
    except (RecursionError, ValueError):
        raise InvalidError(f"{name}: {jsonl.TOO_DEEP}") from None
    if isinstance(document, list):
        return _read_objects(parsed, _items(parsed, text, text.index("[")), {}, "JSON")
    if keys := _lists_in(document):
        items = (item for key in keys for item in _items(parsed, text, _start_of(key, text)))
        return _read_objects(parsed, items, document, "JSON")
    return _read_objects(parsed, iter([(parsed.at(1), document)]), {}, "JSON")


def holds_memories(parsed: ParsedFiles, text: str) -> bool:
    """Rules for an agent are sometimes written as JSON of their own shape, and are then read as notes."""
    trial = ParsedFiles(parsed.options, parsed.controls)
    with suppress(InvalidError):
        read(trial, text, "")
    return bool(trial.rows)


def _is_lines(text: str) -> bool:
    """Whether this is JSON Lines: the first of several lines ends an object, or the next starts one."""
    first, second = [*(line for _, line in islice(jsonl.numbered_lines(text), 2)), ""][:2]
    opens_a_list = first.rstrip().endswith(("[", "{")) or not first.lstrip().startswith("{")
    if not second or opens_a_list:
        return False
    return first.rstrip().endswith("}") or (second.startswith("{") and not first.rstrip().endswith(","))


def _lists_in(document: dict[str, Any]) -> list[str]:
    present = ([key for key in keys if isinstance(document.get(key), list)] for keys in _LISTS)
    return [] if "content" in document else next(filter(None, present), [])


def _read_objects(
    parsed: ParsedFiles, objects: Iterator[tuple[Place, dict[str, Any]]], wrapper: dict[str, Any], plain: str
) -> str:
    rows = list(objects)
    first = rows[0][1] if rows else {}
    for tool in _TOOLS:
        if tool.matches(wrapper, first):
            tool.read(parsed, rows, wrapper)
            return str(tool.NAME)
    if rows and not any(CONTENT_NAMES & set(map(letters_of, fields)) for _, fields in rows):
        raise InvalidError(_unknown_shape(parsed.file, rows[0][0], first))
    for place, fields in rows:
        parsed.add(place, fields)
    return plain


def _unknown_shape(file: str, place: Place, first: dict[str, Any]) -> str:
    keys = ", ".join(repr(key[:40]) for key in islice(first, _KEYS_SHOWN))
    tools = ", ".join(str(tool.NAME) for tool in _TOOLS[1:])
    return (
        f"{file} is JSON of a shape that EMR does not know. At line {place.line} it has an object with "
        f"{f'the keys {keys}' if keys else 'no keys'}. Expected: a list of texts; objects that each have a "
        f"`content`, `memory` or `text`, as a list, one a line, or under `memories`; or an export of {tools}."
    )


def _lines(parsed: ParsedFiles, text: str) -> Iterator[tuple[Place, dict[str, Any]]]:
    for number, line in jsonl.numbered_lines(text):
        try:
            fields = jsonl.parse_object(line)
        except InvalidError as error:
            parsed.reject(parsed.at(number), error)
        else:
            yield parsed.at(number), fields


def _values(text: str, opening: int) -> Iterator[tuple[int, Any]]:
    """Yield each key and value of a valid list or object with its offset, which `json.loads` omits."""
    position = opening + 1
    while text[position := _BETWEEN_VALUES.match(text, position).end()] not in "]}":  # type: ignore[union-attr]
        value, end = _DECODER.raw_decode(text, position)
        yield position, value
        position = end


def _start_of(key: str, text: str) -> int:
    values = _values(text, text.index("{"))
    return {name: start for (_, name), (start, _) in zip(values, values, strict=True)}[key]


def _items(parsed: ParsedFiles, text: str, opening: int) -> Iterator[tuple[Place, dict[str, Any]]]:
    line, counted = 1, 0
    for item, (start, value) in enumerate(_values(text, opening), start=1):
        line, counted = line + text.count("\n", counted, start), start
        if isinstance(value, dict):
            yield parsed.at(line, item), value
        elif isinstance(value, str):
            yield parsed.at(line, item), {"content": value}
        else:
            parsed.reject(parsed.at(line, item), "should be a JSON object or a text")
