"""Reads a JSON document or JSON Lines, and detects which tool wrote it."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from memory.errors import InvalidError
from memory.transfer.importing.formats import continuity, jsonl, knowledge_graph, mem0, memory_service
from memory.transfer.importing.parsed_files import ParsedFiles, Place

_DECODER = json.JSONDecoder()
_BETWEEN_VALUES = re.compile(r"[\s,:]*")
_LISTS = ("memories", "results")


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
    if key := _list_in(document):
        return _read_objects(parsed, _items(parsed, text, _start_of(key, text)), document, "JSON")
    return _read_objects(parsed, iter([(parsed.at(1), document)]), {}, "JSON")


def _is_lines(text: str) -> bool:
    """Whether this is JSON Lines: the first of several lines ends an object, or the next starts one."""
    first, second = [*(line for _, line in islice(jsonl.numbered_lines(text), 2)), ""][:2]
    opens_a_list = first.rstrip().endswith(("[", "{")) or not first.lstrip().startswith("{")
    if not second or opens_a_list:
        return False
    return first.rstrip().endswith("}") or (second.startswith("{") and not first.rstrip().endswith(","))


def _list_in(document: dict[str, Any]) -> str | None:
    lists = (key for key in _LISTS if isinstance(document.get(key), list))
    return None if "content" in document else next(lists, None)


def _read_objects(
    parsed: ParsedFiles, objects: Iterator[tuple[Place, dict[str, Any]]], wrapper: dict[str, Any], plain: str
) -> str:
    rows = list(objects)
    first = rows[0][1] if rows else {}
    for tool in (continuity, knowledge_graph, memory_service, mem0):
        if tool.matches(wrapper, first):
            tool.read(parsed, rows, wrapper)
            return str(tool.NAME)
    for place, fields in rows:
        parsed.add(place, fields)
    return plain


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
        else:
            parsed.reject(parsed.at(line, item), "should be a JSON object")
