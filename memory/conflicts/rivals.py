"""Which live memories cannot be true together with a given one."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from memory.conflicts.by_words import denies, gives_another_value, whole_terms
from memory.index import NO_SLOTS, Entry, Index, Slots, VisibleMemories
from memory.records import LinkKind

# More like-worded memories than this under one subject are a series, such as a log, not a conflict.
MAX_RIVAL_VALUES = 10
# Of one subject and status, only this many of the likest are compared word by word.
MAX_COMPARED = 50


# Given a memory, its peers under one subject and those of them that the word rule flags, it names the rivals.
Review = Callable[[Index, Entry, Slots, list[Entry]], list[Entry]]


def trust_the_words(index: Index, entry: Entry, peers: Slots, by_words: list[Entry]) -> list[Entry]:
    return by_words


def find_rivals(visible: VisibleMemories, entry: Entry, review: Review = trust_the_words) -> list[Entry]:
    memory = entry.memory
    declared, settled = set(), {memory.id}
    for link in memory.links:
        if link.kind == LinkKind.CONTRADICTS or link.proposed:
            declared.add(link.other_end(memory.id))
        elif link.kind == LinkKind.COMPATIBLE:
            settled.add(link.other_end(memory.id))
    rival_ids = (declared | {rival.memory.id for rival in _disagreeing(visible, entry, review)}) - settled
    return [rival for rival in map(visible.entry, sorted(rival_ids)) if rival]


def _disagreeing(visible: VisibleMemories, entry: Entry, review: Review) -> Iterator[Entry]:
    """The columns are a cheap first cut; the rules in `by_words` decide."""
    index, memory = visible.index, entry.memory
    twins = _others_with(visible, entry, "wording") if entry.content_terms else NO_SLOTS
    for twin in map(index.at, twins.tolist()):
        if denies(memory.content, twin.memory.content, index.language):
            yield twin

    same_subject = _others_with(visible, entry, "subject") if memory.subject else NO_SLOTS
    statuses = index.columns["status"][same_subject]
    # Each status apart, so that no number of drafts can hide a verified rival.
    for peers in (same_subject[statuses == status] for status in set(statuses.tolist())):
        by_words = list(islice(_with_other_values(index, entry, peers), MAX_RIVAL_VALUES + 1))
        if len(by_words) <= MAX_RIVAL_VALUES:
            yield from review(index, entry, peers, by_words)


def _others_with(visible: VisibleMemories, entry: Entry, column: str) -> Slots:
    values, own = visible.index.columns[column], visible.index.slots[entry.memory.id]
    slots = np.flatnonzero(values == values[own])
    return slots.compress(visible.mask[slots] & (slots != own))


def _with_other_values(index: Index, entry: Entry, peers: Slots) -> Iterator[Entry]:
    content, shared = entry.memory.content, index.terms_held(peers, entry.content_terms)
    alike = 2 * shared >= max(len(whole_terms(content, index.language)), 1)
    likest = peers[alike][np.argsort(-shared[alike], kind="stable")[:MAX_COMPARED]]
    for peer in map(index.at, likest.tolist()):
        if gives_another_value(content, peer.memory.content, index.language):
            yield peer
