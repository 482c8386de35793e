"""One JSON object a line."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from memory.errors import InvalidError

# Not `str.splitlines`, which also breaks at characters that JSON allows inside a string.
_LINE_BREAK = re.compile(r"\r\n|\r|\n")


def read_text(path: Path) -> str:
    try:
        decoded = from_bytes(
            path.read_bytes(), cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1
        ).best()
    except OSError as error:
        raise InvalidError(f"Cannot read {path}: {error.strerror}.") from None
    if decoded is None:
        raise InvalidError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252.")
    return str(decoded)


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    lines = enumerate(_LINE_BREAK.split(read_text(path)), start=1)
    return ((number, line) for number, line in lines if line.strip())


def parse_object(line: str) -> dict[str, Any]:
    if line.strip() in ("[", "{"):
        raise InvalidError("this looks like indented JSON; JSONL has one whole object a line")
    try:
        value = json.loads(line)
    except json.JSONDecodeError as error:
        raise InvalidError(
            f"not valid JSON at column {error.colno}: {error.msg.removesuffix(' at')}"
        ) from None
    except (RecursionError, ValueError):
        raise InvalidError("the JSON is nested too deeply or holds too long a number") from None
    if not isinstance(value, dict):
        raise InvalidError("should be a JSON object, one a line")
    return value
