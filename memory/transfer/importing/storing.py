"""Stores a plan in batches. Each commits with its vectors and links, so an interrupted import can resume."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from typing import Any

from django.db import DatabaseError
from django.db.models import F
from django.utils import timezone

from memory.curation import (
    IncomingLink,
    IncomingMemory,
    archive_for_sync,
    note_replaced,
    store_links,
    store_memories,
    writing,
)
from memory.encoders import Embedder
from memory.errors import InvalidError, LedgerError, database_problem
from memory.index import make_embeddings, passages_of
from memory.models import Embedding, Import, ImportState, chunked
from memory.retrieval import engine_for, settings_of
from memory.transfer.importing.disagreements import mark_lists_compatible
from memory.transfer.importing.parsed_files import Problem
from memory.transfer.importing.planning import Plan
from memory.transfer.importing.summary import ImportSummary

# Short transactions let other writers, and the recall log, in between batches.
BATCH_SIZE = 250
PROBLEMS_KEPT = 1000
UNFINISHED = (ImportState.IMPORTING, ImportState.FAILED)


def store_plan(
    batch: Import,
    plan: Plan,
    summary: ImportSummary,
    *,
    embed: bool = True,
    on_stored: Callable[[int], object] = lambda count: None,
) -> ImportSummary:
    this = Import.objects.filter(pk=batch.pk).exclude(state=ImportState.UNDONE)
    try:
        this.update(done=0, total=len(plan.new), heartbeat=timezone.now())
        embedder = engine_for(settings_of(batch.ledger)).embedder if embed and plan.new else None
        links = _links_by_batch(plan)
        note_replaced(batch, [one.old.id for one in plan.replaced])
        for number, (incoming, embeddings) in enumerate(_embedded(plan, embedder)):
            with writing(batch.ledger):
                if not this.update(done=F("done") + len(incoming), heartbeat=timezone.now()):
                    raise InvalidError("The import was undone while it ran.")
                store_memories(batch, incoming, embeddings)
                store_links(batch, links[number], plan.new)
            on_stored(len(incoming))
        archive_for_sync(batch, [one.id for one in plan.archived])
        attempts = batch.attempts().filter(state__in=UNFINISHED)
        added = batch.ledger.memories.filter(imported_in__in=attempts).values_list("public_id", flat=True)
        mark_lists_compatible(batch, plan, set(added))
    except (LedgerError, DatabaseError, KeyboardInterrupt) as error:
        with suppress(DatabaseError):
            cause = database_problem(error) if isinstance(error, DatabaseError) else str(error)
            this.update(state=ImportState.FAILED, error=cause or "It was interrupted.")
        raise

    new = sum(one.created for one in plan.new.values())
    summary = replace(summary, new=new, duplicates=len(plan.rows) - new, import_id=batch.pk)
    this.update(summary=for_the_page(summary))
    attempts.update(state=ImportState.FINISHED, error="")
    return summary


def for_the_page(summary: ImportSummary) -> dict[str, Any]:
    """It outlives the upload, so it holds none of the memories' text."""
    problems: dict[str, Sequence[Problem]] = {
        kind: getattr(summary, kind) for kind in ("rejected", "conflicting", "merged", "skipped", "left_out")
    }
    counts = {
        "new": summary.new,
        "duplicates": summary.duplicates - len(summary.merged),
        "replaced": len(summary.replaced),
        "archived": len(summary.archived),
    }
    return {"format": summary.format, "remarks": list(summary.remarks()), **counts} | {
        kind: {"count": len(found), "first": [[str(one.place), one.cause] for one in found[:PROBLEMS_KEPT]]}
        for kind, found in problems.items()
    }


def _links_by_batch(plan: Plan) -> dict[int, list[IncomingLink]]:
    """Put each link in the batch that stores the later of its two memories.

    A link between two memories that were already stored goes to batch -1, which is never written.
    """
    numbers = {memory_id: position // BATCH_SIZE for position, memory_id in enumerate(plan.new)}
    links = defaultdict(list)
    for link in plan.links:
        links[max(numbers.get(link.source.id, -1), numbers.get(link.target_id, -1))].append(link)
    return links


def _embedded(
    plan: Plan, embedder: Embedder | None
) -> Iterator[tuple[Sequence[IncomingMemory], list[list[Embedding]]]]:
    """The next batch is embedded while this one is stored."""

    def embed(incoming: Sequence[IncomingMemory]) -> list[list[Embedding]]:
        if embedder is None:
            return [[] for _ in incoming]
        return make_embeddings([passages_of(one.new) for one in incoming], embedder)

    everything = list(plan.new.values())
    batches = list(chunked(everything, BATCH_SIZE))
    with ThreadPoolExecutor(1) as ahead:
        coming = ahead.submit(embed, everything[:BATCH_SIZE])
        for incoming, following in zip(batches, [*batches[1:], []], strict=False):
            ready, coming = coming, ahead.submit(embed, following)
            yield incoming, ready.result()
