"""How an import's time grows with its file, and how it compares with the embedder alone."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from uuid import uuid4

from bench.data import write_crowd
from memory.curation import configure_ledger, create_ledger
from memory.index import passages_of
from memory.relevance import loader_for
from memory.retrieval import Profile
from memory.transfer import import_memories

IMPORT_SIZES = (2000, 20_000)


@dataclass(frozen=True)
class ImportTime:
    rows: int
    # By what was timed: "preview", "lexical", "semantic", and the "embedder" on the same texts.
    seconds: dict[str, float]


def measure_imports(sizes: tuple[int, int] = IMPORT_SIZES) -> list[ImportTime]:
    embedder, results = loader_for("english").get().embedder, []
    with TemporaryDirectory(prefix="emr-bench-") as folder:
        for size in sizes:
            path, seconds = write_crowd(Path(folder) / "memories.jsonl", size), {}
            for kind in ("preview", *Profile):
                ledger = create_ledger(f"bench-{uuid4().hex}")
                configure_ledger(ledger, by="bench", profile=None if kind == "preview" else kind)
                started = perf_counter()
                import_memories(path, ledger.name, dry_run=kind == "preview")
                seconds[str(kind)] = perf_counter() - started
            texts = [text for memory in ledger.memories.all() for text in passages_of(memory)]
            started = perf_counter()
            embedder.embed(texts)
            results.append(ImportTime(size, seconds | {"embedder": perf_counter() - started}))
    return results
