"""Which live memories cannot be true together with a given one."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from memory.records import LinkKind, Status
from memory.retrieval.filters import View
from memory.retrieval.index import Entry, Mask
from memory.retrieval.semantic.contradiction import can_judge, contradicted_by_meaning
from memory.retrieval.semantic.models import Models
from memory.text.disagreement import denies, gives_another_value, whole_terms
from memory.text.terms import squash

# More like-worded memories than this under one subject are a series, such as a log, not a quarrel.
MAX_RIVAL_VALUES = 10


def find_rivals(view: View, entry: Entry, models: Models | None) -> list[Entry]:
    memory = entry.memory
    declared, settled = set(), {memory.id}
    for link in memory.links:
        if link.kind == LinkKind.CONTRADICTS or link.proposed:
            declared.add(link.other_end(memory.id))
        elif link.kind == LinkKind.COMPATIBLE:
            settled.add(link.other_end(memory.id))
    rival_ids = (declared | {rival.memory.id for rival in _disagreeing(view, entry, models)}) - settled
    return [rival for rival in map(view.entry, sorted(rival_ids)) if rival]


def _disagreeing(view: View, entry: Entry, models: Models | None) -> Iterator[Entry]:
    index, memory = view.index, entry.memory
    others = view.visible.copy()
    others[index.slots[memory.id]] = False
    shared, size = index.coverage(dict.fromkeys(entry.content_terms, 1.0)), len(entry.content_terms)

    # The masks are a cheap first cut; the rules in `disagreement` decide.
    twins = others & (shared == size) & (index.columns["content_terms"] == size) & (size > 0)
    for twin in _entries(view, twins):
        if denies(memory.content, twin.memory.content, index.language):
            yield twin
    if not memory.subject:
        return

    same_subject = others & index.mask("subject", [squash(memory.subject)])
    alike = 2 * shared >= max(len(whole_terms(memory.content, index.language)), 1)
    # Each status apart, so that no number of drafts can hide a verified rival.
    for status in (Status.VERIFIED, Status.DRAFT):
        peers = same_subject & index.mask("status", [status])
        if not peers.any():
            continue
        other_values = (
            peer
            for peer in _entries(view, peers & alike)
            if gives_another_value(memory.content, peer.memory.content, index.language)
        )
        by_words = list(islice(other_values, MAX_RIVAL_VALUES + 1))
        if len(by_words) > MAX_RIVAL_VALUES:
            continue
        if models and can_judge(index, entry, models):
            yield from contradicted_by_meaning(index, entry, peers, by_words, models)
        else:
            yield from by_words


def _entries(view: View, mask: Mask) -> Iterator[Entry]:
    return (view.index.entries[slot] for slot in np.flatnonzero(mask).tolist())
