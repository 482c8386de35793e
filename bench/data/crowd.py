"""Large ledgers: a suite's memories, buried among others that nobody has labelled."""

import json
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from bench.data.scratch import load_ledger
from bench.data.suite import Suite, lines_of, training_ledgers
from memory.models import Ledger
from memory.retrieval import Profile
from memory.transfer import parse_object


def write_crowd(path: Path, size: int, suite: Suite | None = None) -> Path:
    rows = _rows(suite) if suite else []
    path.write_text("\n".join(map(json.dumps, [*rows, *islice(_filler(), max(size - len(rows), 0))])))
    return path


def load_crowd(size: int, profile: Profile, suite: Suite | None = None) -> Ledger:
    with TemporaryDirectory(prefix="emr-bench-") as folder:
        return load_ledger(
            Suite("crowd", write_crowd(Path(folder) / "memories.jsonl", size, suite), []), profile
        )


def _rows(suite: Suite) -> list[dict[str, Any]]:
    return [parse_object(line) for _, line in lines_of(suite.memories_path)]


def _filler() -> Iterator[dict[str, Any]]:
    """The training ledgers' memories, then the start of one spliced to the end of another, without end."""
    sources = [row for ledger in training_ledgers() for row in _rows(ledger)]
    for number, row in enumerate(sources):
        yield row | {"id": f"filler-{number}"}
    chance = Random(0)
    for number in count(len(sources)):
        first, second = chance.sample(sources, 2)
        head, tail = first["content"].split(), second["content"].split()
        content = " ".join(head[: len(head) // 2] + tail[len(tail) // 2 :])
        subject = f"{first['subject']} {second['subject']}".strip()
        yield {"id": f"filler-{number}", "subject": subject, "content": content}
