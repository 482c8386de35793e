"""Large ledgers: a suite's memories, buried among filler that nobody has labelled."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from enum import Enum, auto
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

# Training ledgers of encyclopaedic sentences, and of notes that each name the person whom they are about.
ABOUT_STRANGERS = ("articles", "observed")


class Filler(Enum):
    # Notes like the suites' own. They make the most work, but some truly answer a suite's questions.
    ALIKE = auto()
    # Ordinary topics, but nothing that could be about a suite's own user, team or project.
    STRANGERS = auto()


def write_crowd(path: Path, size: int, suite: Suite | None = None, filler: Filler = Filler.ALIKE) -> Path:
    rows = _rows(suite) if suite else []
    path.write_text("\n".join(map(json.dumps, [*rows, *islice(_fill(filler), max(size - len(rows), 0))])))
    return path


def load_crowd(
    size: int, profile: Profile, suite: Suite | None = None, filler: Filler = Filler.ALIKE
) -> Ledger:
    with TemporaryDirectory(prefix="emr-bench-") as folder:
        path = write_crowd(Path(folder) / "memories.jsonl", size, suite, filler)
        return load_ledger(Suite("crowd", path, [], suite.language if suite else "english"), profile)


@contextmanager
def buried(suites: list[Suite], size: int | None) -> Iterator[list[Suite]]:
    """Each suite with its ledger filled to that size by memories that cannot answer, if a size is given."""
    with TemporaryDirectory(prefix="emr-bench-") as folder:
        yield [
            replace(
                suite,
                memories_path=write_crowd(Path(folder) / f"{number}.jsonl", size, suite, Filler.STRANGERS),
            )
            if size
            else suite
            for number, suite in enumerate(suites)
        ]


def _rows(suite: Suite) -> list[dict[str, Any]]:
    return [parse_object(line) for _, line in lines_of(suite.memories_path)]


def _sources(filler: Filler) -> list[dict[str, Any]]:
    """All are shared, so that they crowd every user of a suite."""
    if filler == Filler.ALIKE:
        return [row for ledger in training_ledgers() for row in _rows(ledger) if "user_id" not in row]
    ledgers = [ledger for ledger in training_ledgers() if ledger.name in ABOUT_STRANGERS]
    return [row | {"user_id": None} for ledger in ledgers for row in _rows(ledger)]


def _fill(filler: Filler) -> Iterator[dict[str, Any]]:
    """Memories of the training ledgers, then the start of one spliced to the end of another, without end."""
    sources = _sources(filler)
    for number, row in enumerate(sources):
        yield row | {"id": f"filler-{number}"}
    chance = Random(0)
    for number in count(len(sources)):
        first, second = chance.sample(sources, 2)
        head, tail = first["content"].split(), second["content"].split()
        content = " ".join(head[: len(head) // 2] + tail[len(tail) // 2 :])
        subject = f"{first.get('subject', '')} {second.get('subject', '')}".strip()
        yield {"id": f"filler-{number}", "subject": subject, "content": content}
