"""One JSON object a line."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from memory.errors import InvalidError

# Not `str.splitlines`, which also breaks at characters that JSON allows inside a string.
_LINE_BREAK = re.compile(r"\r\n|\r|\n")


def read_text(path: Path) -> str:
    """JSON is Unicode by its standard. Guessing at a code page would let one bad byte garble every row."""
    try:
        data = path.read_bytes()
        return data.decode(json.detect_encoding(data))
    except OSError as error:
        raise InvalidError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        line = len(error.object[: error.end].splitlines())
        raise InvalidError(
            f"{path}, line {line}: is not valid {error.encoding.upper()} ({error.reason}). Save it as UTF-8."
        ) from None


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
