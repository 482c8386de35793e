"""Finds and erases copies of a memory's text in logged questions, labels, consolidations and reasons."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import Q
from django.utils import timezone

from memory.curation.duplicates import fingerprint
from memory.curation.journal import journal_change
from memory.index import current_index, visible_beside
from memory.models import Embedding, Ledger, LoggedFinding, Memory, MemoryQuerySet, Revision, chunked
from memory.records import CONSOLIDATION_PREFIX
from memory.retrieval import ERASED, FREE_TEXT_FIELDS, settings_of
from memory.text import squash, terms_of

_BLANK_QUESTION = {"text": ERASED, "terms": [], "function_words": [], "memories": 0}
_LINKING = ("linked", "unlinked", "superseded", "challenged")


@dataclass(frozen=True)
class ResidualText:
    recalls: list[UUID]
    labels: list[int]


def find_residual_text(ledger: Ledger, memory: Memory) -> ResidualText:
    """The questions that quote any version of it, or use a word that no other memory has."""
    language = settings_of(ledger).language
    index = current_index(ledger, language)
    facts = list(memory.extracted_facts())
    versions = [revision.record for one in (memory, *facts) for revision in one.revisions.all()]
    quotation = _any_of([squash(one.content) for one in versions])
    written = "\n".join(_strings([[one.content, one.subject, one.tags] for one in versions]))
    owners = {one.user_id for one in versions}
    others = visible_beside(index, memory.user_id if len(owners) == 1 else None, timezone.now()).mask
    own = [one.public_id for one in (memory, *facts, *consolidations_quoting(ledger, memory))]
    others[[index.slots[memory_id] for memory_id in own if memory_id in index.slots]] = False
    unique_terms = {term for term in terms_of(written, language) if not others[index.holding(term)].any()}

    def reveals_memory(*fields: object) -> bool:
        text = "\n".join(_strings(fields))
        return bool(quotation.search(squash(text))) or bool(unique_terms & terms_of(text, language))

    def could_see_it(request: dict[str, Any]) -> bool:
        return None in owners or request.get("user_id") in owners

    recalls = ledger.recalls.values_list("pk", "request", "question__text").iterator()
    labels = ledger.labels.values_list("pk", "query", "options")
    return ResidualText(
        [
            key
            for key, asked, corrected_query in recalls
            if could_see_it(asked) and reveals_memory(_free_text(asked), corrected_query)
        ],
        [
            key
            for key, query, asked in labels
            if could_see_it(asked) and reveals_memory(query, _free_text(asked))
        ],
    )


def erase_residual_text(ledger: Ledger, memory: Memory, residual: ResidualText) -> None:
    """A recall keeps its time, asker and verdict, so that counts and links to it still hold."""
    for keys in chunked(residual.recalls):
        recalls = ledger.recalls.filter(pk__in=keys)
        # The findings go too, because the score trees of other memories contain the question's terms.
        LoggedFinding.objects.filter(recall__in=recalls).delete()
        for log in recalls:
            log.request = {"query": ERASED, "user_id": log.request.get("user_id")}
            log.question, log.topic, log.unread = _BLANK_QUESTION, "", []
            log.save()
    ledger.labels.filter(Q(pk__in=residual.labels) | Q(relevant=memory)).delete()
    for draft in consolidations_quoting(ledger, memory):
        _redact(draft, _any_of(_contents(memory)))


def erase_link_reasons(ledger: Ledger, memories: MemoryQuerySet) -> None:
    """The reason for a link is in the history of both its ends, and may tell of the one that is forgotten."""
    reasons, ends = set[str](), set[str]()
    for revision in Revision.objects.filter(memory__in=memories, action__in=_LINKING).iterator():
        reasons.add(revision.reason)
        ends.update(end for link in revision.record.links for end in (link.source, link.target))
    for names in chunked(sorted(ends)):
        at_other_ends = Revision.objects.filter(memory__ledger=ledger, memory__public_id__in=names)
        for some in chunked(sorted(reasons - {""})):
            at_other_ends.filter(action__in=_LINKING, reason__in=some).update(reason=ERASED)


def _contents(memory: Memory) -> set[str]:
    return {revision.record.content for revision in memory.revisions.all()}


def _any_of(texts: Iterable[str]) -> re.Pattern[str]:
    """Match any of the texts as whole words.

    Longer ones go first, since a shorter one may be part of them.
    """
    longest_first = sorted(texts, key=len, reverse=True)
    return re.compile(
        rf"(?<![A-Za-z0-9])(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'})(?![A-Za-z0-9])"
    )


def consolidations_quoting(ledger: Ledger, memory: Memory) -> list[Memory]:
    quotation = _any_of(_contents(memory))
    drafts = ledger.memories.filter(public_id__startswith=CONSOLIDATION_PREFIX).exclude(pk=memory.pk)
    owners = {revision.record.user_id for revision in memory.revisions.all()}
    drafts = drafts if None in owners else drafts.filter(user_id__in=owners)
    revisions = Revision.objects.filter(memory__in=drafts).values_list("memory", "snapshot")
    return list(drafts.filter(pk__in={key for key, one in revisions if quotation.search(one["content"])}))


def _redact(draft: Memory, quotation: re.Pattern[str]) -> None:
    LoggedFinding.objects.filter(revision__memory=draft).delete()
    Embedding.objects.filter(memory=draft).delete()
    for revision in draft.revisions.all():
        revision.snapshot["content"] = quotation.sub(ERASED, revision.snapshot["content"])
        revision.save()
    draft.content = quotation.sub(ERASED, draft.content)
    draft.fingerprint = fingerprint(draft)
    draft.save()
    journal_change(draft)


def _free_text(request: dict[str, Any]) -> list[object]:
    """The parts of a request that hold someone's own words."""
    return [request.get(name) for name in FREE_TEXT_FIELDS]


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        yield from _strings(list(value.items()))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _strings(item)
    elif value is not None:
        yield str(value)
