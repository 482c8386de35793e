"""The memories that seem to disagree with a given one, judged by their words."""

import re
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
# The same words under this many other subjects are a report on each, such as one for every host.
SUBJECTS_OF_A_SERIES = 3
_IDENTIFIER = re.compile(r"\d|\w[._]\w")
# In "The backup job finished", only the subject can say whose job it is.
_NAMES_NOBODY = re.compile(r"(?:The|It|This) (?!user\b)[^A-Z]*")


class Flagged(NamedTuple):
    denials: list[Entry]
    other_values: list[Entry]
    # The slots of the memories under its subject, apart from those that form a series with it.
    peers: Slots


def flag_by_words(visible: VisibleMemories, entry: Entry) -> Flagged:
    """The columns are a cheap first cut; the rules in `by_words` decide."""
    index, memory = visible.index, entry.memory
    twins = _others_with(visible, entry, "wording") if entry.content_terms else NO_SLOTS
    is_a_series = len(np.unique(index.columns["subject"][twins])) >= SUBJECTS_OF_A_SERIES
    denials = [
        twin
        for twin in map(index.at, twins.tolist())
        if not _are_about_different_things(entry, twin, is_a_series)
        and denies(memory.content, twin.memory.content, index.language)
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


def _are_about_different_things(first: Entry, second: Entry, is_a_series: bool) -> bool:
    """Different subjects alone do not show it: an allergy may be filed under health or under diet."""
    if may_share_a_subject(first, second):
        return False
    ours, theirs = first.memory, second.memory
    if is_a_series or all(_IDENTIFIER.search(one.subject) for one in (ours, theirs)):
        return True
    return ours.status == theirs.status and bool(_NAMES_NOBODY.fullmatch(ours.content))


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
