"""The memories that seem to disagree with a given one, judged by their words."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from memory.conflicts.by_words import denies, gives_another_value, whole_terms
from memory.index import NO_SLOTS, Entry, Index, Slots, VisibleMemories, highest

# More like-worded memories than this under one subject are a series, such as a log, not a conflict.
MAX_RIVAL_VALUES = 10
# Of one subject and status, only this many of the likest are compared word by word.
MAX_COMPARED = 50


class Flagged(NamedTuple):
    denials: list[Entry]
    other_values: list[Entry]
    # The slots of the memories under its subject, apart from those that form a series with it.
    peers: Slots


def flag_by_words(visible: VisibleMemories, entry: Entry) -> Flagged:
    """The columns are a cheap first cut; the rules in `by_words` decide."""
    index, memory = visible.index, entry.memory
    twins = map(index.at, _others_with(visible, entry, "wording").tolist() if entry.content_terms else [])
    denials = [
        twin
        for twin in twins
        if may_share_a_subject(entry, twin) and denies(memory.content, twin.memory.content, index.language)
    ]

    same_subject = _others_with(visible, entry, "subject") if memory.subject else NO_SLOTS
    statuses, other_values, peers = index.columns["status"][same_subject], list[Entry](), NO_SLOTS
    # Each status apart, so that no number of drafts can hide a verified rival.
    for group in (same_subject[statuses == status] for status in set(statuses.tolist())):
        found = list(islice(_with_other_values(index, entry, group), MAX_RIVAL_VALUES + 1))
        if len(found) <= MAX_RIVAL_VALUES:
            other_values, peers = other_values + found, np.append(peers, group)
    return Flagged(denials, other_values, peers)


def may_share_a_subject(first: Entry, second: Entry) -> bool:
    """False if each has a subject that the other does not mention, as notes on two hosts do."""
    return first.subject_terms <= second.terms or second.subject_terms <= first.terms


def _others_with(visible: VisibleMemories, entry: Entry, column: str) -> Slots:
    values, own = visible.index.columns[column], visible.index.slots[entry.memory.id]
    slots = np.flatnonzero(values == values[own])
    return slots.compress(visible.mask[slots] & (slots != own))


def _with_other_values(index: Index, entry: Entry, peers: Slots) -> Iterator[Entry]:
    content, shared = entry.memory.content, index.terms_held(peers, entry.content_terms)
    alike = 2 * shared >= max(len(whole_terms(content, index.language)), 1)
    likest = highest(peers[alike], shared[alike], MAX_COMPARED)
    for peer in map(index.at, likest.tolist()):
        if gives_another_value(content, peer.memory.content, index.language):
            yield peer
