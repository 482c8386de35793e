"""Where a memory's text lives on outside its own rows: in questions, and in consolidations that quote it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import Q

from memory.curation.duplicates import fingerprint
from memory.curation.journal import announce
from memory.models import Embedding, Ledger, LoggedFinding, Memory, Revision
from memory.records import CONSOLIDATION_PREFIX
from memory.retrieval.index_cache import current_index
from memory.retrieval.settings import settings_of
from memory.text.terms import squash, terms_of

ERASED = "[forgotten]"
_BLANK_QUESTION = {"text": ERASED, "terms": [], "function_words": [], "memories": 0}
# Keys a statement, since databases limit its parameters.
_CHUNK = 500


@dataclass(frozen=True)
class Echoes:
    recalls: list[UUID]
    labels: list[int]


def find_echoes(ledger: Ledger, memory: Memory) -> Echoes:
    """The questions that quote any version of it, or use a word that no other memory has."""
    language = settings_of(ledger).language
    index = current_index(ledger, language)
    own_slot = {index.slots.get(memory.public_id)}
    snapshots = list(memory.revisions.values_list("snapshot", flat=True))
    contents = {squash(snapshot["content"]) for snapshot in snapshots}
    written = "\n".join(_strings([[one["content"], one["subject"], one["tags"]] for one in snapshots]))
    quoting = {index.slots.get(draft.public_id) for draft in _consolidations_quoting(ledger, memory)}
    its_alone = {
        term
        for term in terms_of(written, language)
        if set(index.holding(term).tolist()) <= own_slot | quoting
    }

    def gives_it_away(*fields: object) -> bool:
        text = "\n".join(_strings(fields))
        return any(content in squash(text) for content in contents) or bool(
            its_alone & terms_of(text, language)
        )

    recalls = ledger.recalls.values_list("pk", "request", "question__text").iterator()
    labels = ledger.labels.values_list("pk", "query", "options")
    return Echoes(
        [key for key, request, mended in recalls if gives_it_away(_typed(request), mended)],
        [key for key, query, options in labels if gives_it_away(query, _typed(options))],
    )


def erase_echoes(ledger: Ledger, memory: Memory, echoes: Echoes) -> None:
    """A recall keeps its time, asker and verdict, so that counts and links to it still hold."""
    for start in range(0, len(echoes.recalls), _CHUNK):
        recalls = ledger.recalls.filter(pk__in=echoes.recalls[start : start + _CHUNK])
        # The trees of the other candidates name the question's terms.
        LoggedFinding.objects.filter(recall__in=recalls).delete()
        for log in recalls:
            log.request = {"query": ERASED, "user_id": log.request.get("user_id")}
            log.question, log.topic, log.unread = _BLANK_QUESTION, "", []
            log.save()
    ledger.labels.filter(Q(pk__in=echoes.labels) | Q(relevant=memory)).delete()
    for draft in _consolidations_quoting(ledger, memory):
        _redact(draft, _contents(memory))


def _contents(memory: Memory) -> list[str]:
    """The longest first, since a shorter version may be part of it."""
    versions = {snapshot["content"] for snapshot in memory.revisions.values_list("snapshot", flat=True)}
    return sorted(versions, key=len, reverse=True)


def _consolidations_quoting(ledger: Ledger, memory: Memory) -> list[Memory]:
    contents = _contents(memory)
    drafts = ledger.memories.filter(public_id__startswith=CONSOLIDATION_PREFIX).exclude(pk=memory.pk)
    quoting = {
        key
        for key, snapshot in Revision.objects.filter(memory__in=drafts).values_list("memory", "snapshot")
        if any(content in snapshot["content"] for content in contents)
    }
    return list(drafts.filter(pk__in=quoting))


def _redact(draft: Memory, contents: list[str]) -> None:
    def redacted(text: str) -> str:
        for content in contents:
            text = text.replace(content, ERASED)
        return text

    LoggedFinding.objects.filter(revision__memory=draft).delete()
    Embedding.objects.filter(memory=draft).delete()
    for revision in draft.revisions.all():
        revision.snapshot["content"] = redacted(revision.snapshot["content"])
        revision.save()
    draft.content = redacted(draft.content)
    draft.fingerprint = fingerprint(draft)
    draft.save()
    announce(draft)


def _typed(request: dict[str, Any]) -> list[object]:
    """The parts of a request that hold someone's own words."""
    return [
        request.get(name) for name in ("query", "trajectory", "intent", "subjects", "tags_any", "tags_all")
    ]


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        yield from _strings(list(value.items()))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _strings(item)
    elif value is not None:
        yield str(value)
