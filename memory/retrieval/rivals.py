"""Which live memories cannot be true together with a given one."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from memory.records import LinkKind
from memory.retrieval.filters import View
from memory.retrieval.index import Entry, Index
from memory.retrieval.semantic.contradiction import can_judge, contradicted_by_meaning
from memory.retrieval.semantic.models import Models
from memory.retrieval.vectors import NO_SLOTS, Slots
from memory.text.disagreement import denies, gives_another_value, whole_terms

# More like-worded memories than this under one subject are a series, such as a log, not a quarrel.
MAX_RIVAL_VALUES = 10
# Of one subject and status, only this many of the likest are compared word by word.
MAX_COMPARED = 50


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
    """The columns are a cheap first cut; the rules in `disagreement` decide."""
    index, memory = view.index, entry.memory
    twins = _others_with(view, entry, "wording") if entry.content_terms else NO_SLOTS
    for twin in map(index.at, twins.tolist()):
        if denies(memory.content, twin.memory.content, index.language):
            yield twin

    same_subject = _others_with(view, entry, "subject") if memory.subject else NO_SLOTS
    statuses = index.columns["status"][same_subject]
    # Each status apart, so that no number of drafts can hide a verified rival.
    for peers in (same_subject[statuses == status] for status in set(statuses.tolist())):
        by_words = list(islice(_with_other_values(index, entry, peers), MAX_RIVAL_VALUES + 1))
        if len(by_words) > MAX_RIVAL_VALUES:
            continue
        if models and can_judge(index, entry, models):
            yield from contradicted_by_meaning(index, entry, peers, by_words, models)
        else:
            yield from by_words


def _others_with(view: View, entry: Entry, column: str) -> Slots:
    values, own = view.index.columns[column], view.index.slots[entry.memory.id]
    slots = np.flatnonzero(values == values[own])
    return slots.compress(view.visible[slots] & (slots != own))


def _with_other_values(index: Index, entry: Entry, peers: Slots) -> Iterator[Entry]:
    content, shared = entry.memory.content, index.terms_held(peers, entry.content_terms)
    alike = 2 * shared >= max(len(whole_terms(content, index.language)), 1)
    likest = peers[alike][np.argsort(-shared[alike], kind="stable")[:MAX_COMPARED]]
    for peer in map(index.at, likest.tolist()):
        if gives_another_value(content, peer.memory.content, index.language):
            yield peer
