"""A ledger's index as it stood at an earlier moment, made from today's index and the memories' histories."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from django.db.models import Min

from memory.encoders import Embedder
from memory.index.index import Entry, Index
from memory.index.loading import with_stored_vectors
from memory.models import Ledger, Link, Memory, Revision, chunked, may_lack_links, read_snapshot
from memory.records import LinkKind, MemoryRecord

_SUCCESSIONS = Link.objects.filter(kind=LinkKind.SUPERSEDES, proposed=False)


def index_as_of(ledger: Ledger, index: Index, moment: datetime, embedder: Embedder | None) -> Index:
    """A memory counts from its `created_at`, even if it was imported later."""
    existed = ledger.memories.filter(created_at__lte=moment)
    revised = Revision.objects.filter(memory__in=existed, at__gt=moment).exclude(action="added")
    replaced = _SUCCESSIONS.filter(target__in=existed, source__created_at__gt=moment)
    changed = {
        *revised.values_list("memory", "memory__public_id"),
        *replaced.values_list("target", "target__public_id"),
    }
    entries = (
        Entry(memory, index.language, key)
        for keys in chunked(sorted(key for key, _ in changed))
        for key, memory in _records_as_of(keys, moment)
        if not memory.is_retired()
    )
    past = index.without(memory_id for _, memory_id in changed).adding(entries)
    return (with_stored_vectors(past, embedder) if embedder else past).written_by(moment.timestamp())


def _records_as_of(keys: Sequence[int], moment: datetime) -> Iterator[tuple[int, MemoryRecord]]:
    """Each with today's owner, so that a memory which has since been made private is not shown to others."""
    snapshots = {}
    for key, at, snapshot in Revision.objects.filter(memory__in=keys).values_list("memory", "at", "snapshot"):
        if at <= moment or key not in snapshots:
            snapshots[key] = snapshot
    successions = _SUCCESSIONS.filter(target__in=keys).annotate(stored_at=Min("source__revisions__at"))
    too_new = set(
        successions.filter(source__created_at__gt=moment).values_list("target", "source__public_id")
    )
    # History has the day on which these were stored, but they replaced a memory from their own date on.
    backdated = dict(
        successions.filter(source__created_at__lte=moment, stored_at__gt=moment).values_list(
            "target", "source__public_id"
        )
    )
    for key, owner in Memory.objects.filter(pk__in=snapshots).values_list("pk", "user_id"):
        memory = read_snapshot(snapshots[key])
        if may_lack_links(memory):
            # Today's links stand in. Those to memories that did not exist then lead nowhere.
            memory = replace(memory, links=Memory(pk=key).record().links)
        successor = None if (key, memory.superseded_by) in too_new else memory.superseded_by
        yield key, replace(memory, user_id=owner or None, superseded_by=successor or backdated.get(key))
