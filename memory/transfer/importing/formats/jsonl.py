"""One JSON object a line."""

import json
import re
from collections.abc import Iterator
from typing import Any

from memory.errors import InvalidError

# Not `str.splitlines`, which also breaks at characters that JSON allows inside a string.
_LINE = re.compile(r"([^\r\n]*)(?:\r\n|\r|\n|\Z)")
TOO_DEEP = "the JSON is nested too deeply or holds too long a number"


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    lines = enumerate((match[1] for match in _LINE.finditer(text)), start=1)
    return ((number, line) for number, line in lines if line.strip())


def parse_object(line: str) -> dict[str, Any]:
    try:
        value = json.loads(line)
    except json.JSONDecodeError as error:
        raise InvalidError(syntax_problem(error)) from None
    except (RecursionError, ValueError):
        raise InvalidError(TOO_DEEP) from None
    if not isinstance(value, dict):
        raise InvalidError("should be a JSON object, one a line")
    return value


def syntax_problem(error: json.JSONDecodeError) -> str:
    return f"not valid JSON at column {error.colno}: {error.msg.removesuffix(' at')}"
