"""The cost of a whole recall in a large ledger, as a ratio to a bare vector search in the same run."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import numpy as np

from bench.metrics import Answer, Figures, measure
from bench.scratch import CLOCK, load_ledger
from bench.suite import Case, Half, Suite, lines_of
from bench.tuning.examples import training_ledgers
from memory.encoders.plain import PlainEmbedder
from memory.models import Ledger
from memory.retrieval import recall
from memory.retrieval.index_cache import current_index
from memory.retrieval.semantic.models import loader
from memory.retrieval.settings import Profile
from memory.transfer.formats.jsonl import parse_object

# The two take turns, so that both meet the same machine, and in blocks, so that their threads do not fight.
TURN = 20


@dataclass(frozen=True)
class Speed:
    memories: int
    queries: int
    baseline_p50_ms: float
    recall_p50_ms: float
    recall_p95_ms: float
    ratio: float
    # The suite's untouched half, among all the other memories.
    figures: Figures


def measure_speed(suite: Suite, size: int) -> Speed:
    embedder = loader.get().embedder
    ledger = load_large_ledger(_rows(suite), size, Profile.SEMANTIC)
    index = current_index(ledger, "english", embedder)
    matrix, plain_embedder = (
        np.concatenate([index.vectors.of(slot) for slot in index.slots.values()]),
        PlainEmbedder(),
    )
    answers = []

    def search(case: Case) -> None:
        np.argpartition(-np.vecdot(matrix, plain_embedder.embed(case.request.query)), min(5, len(matrix) - 1))

    def ask(case: Case) -> None:
        answers.append(Answer(case, recall(ledger, case.request, asked_by="bench", now=CLOCK).ids, age=None))

    bare, whole = [], []
    for start in range(0, len(suite.cases), TURN):
        bare += _milliseconds(search, suite.cases[start : start + TURN])
        whole += _milliseconds(ask, suite.cases[start : start + TURN])
    baseline, (median, slow) = float(np.median(bare)), np.percentile(whole, [50, 95]).tolist()
    figures = measure([answer for answer in answers if answer.case.half == Half.UNTOUCHED])
    return Speed(ledger.memories.count(), len(whole), baseline, median, slow, median / baseline, figures)


def load_large_ledger(rows: list[dict[str, Any]], size: int, profile: Profile) -> Ledger:
    """These rows, and as many others as make up the size."""
    with TemporaryDirectory(prefix="emr-bench-") as folder:
        path = Path(folder) / "memories.jsonl"
        path.write_text("\n".join(map(json.dumps, [*rows, *islice(_filler(), max(size - len(rows), 0))])))
        return load_ledger(Suite("large", path, cases=[]), profile)


def _milliseconds(work: Callable[[Case], None], cases: Sequence[Case]) -> list[float]:
    times = []
    for case in cases:
        started = perf_counter()
        work(case)
        times.append(1000 * (perf_counter() - started))
    return times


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
