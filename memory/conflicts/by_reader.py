"""The reader's word on how a memory stands to its nearest neighbours."""

import re
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, replace
from datetime import timedelta

import numpy as np

from memory.conflicts.by_words import whole_terms
from memory.conflicts.comparing import compare, share_a_subject
from memory.conflicts.relations import Relative, Stance
from memory.conflicts.word_rule import flag_by_words, may_share_a_subject
from memory.encoders import CONFLICTING, Encoders, Relation, parallel_map
from memory.index import Entry, Slots, VisibleMemories
from memory.records import MemoryRecord, Status
from memory.text import count_words, is_read_whole

# Of the nearest memories, so many are read: of those written later, of the others, and under its subject.
NEIGHBOURS, LATER_READ, EARLIER_READ, PEERS_READ = 12, 3, 2, 2
MIN_COSINE = 0.33
# Two shorter texts, such as "Room one" and "Room two", are labels rather than facts.
LEAST_WORDS = 3
# Memories written closer together than this, as in one batch or import, are in no order.
ORDERED_FROM = timedelta(minutes=1)
# The probabilities that are needed. Calling a true memory outdated, or withholding it, is the worse error.
UPDATES_FROM, RESTATES_FROM = 0.9, 0.7
# From here a recall may still count it, if both memories fit a question that has one answer.
DOUBTFUL_UPDATES_FROM = 0.7
# For two memories in no order, of which one tells of a change.
TELLS_OF_A_CHANGE_FROM = 0.8
# With the word rule's agreement, and without it. The two must then also share this much of their terms.
CONFLICTS_FROM, CONFLICTS_UNFLAGGED_FROM, OVERLAP_NEEDED = 0.6, 0.97, 0.4
CONFLICTS_UNDER_A_SUBJECT_FROM = 0.98
# Of the memories that a recall has found already, a new one is compared with this many for folding.
FOLDS_TRIED = 2
# In "Locker 12 is on the second floor", the number says which thing is meant, and is no value.
_NUMBERED_THING = re.compile(r"(?:\S+ ){0,2}?((?=\S*\d)\S+) (?:is|are|was|were|has|have|had)\b")


@dataclass(frozen=True)
class ReaderJudge:
    encoders: Encoders

    def relatives(self, visible: VisibleMemories, entry: Entry, also: Sequence[Entry]) -> Iterable[Relative]:
        flagged = flag_by_words(visible, entry)
        by_words = flagged.denials + flagged.other_values
        if not self._can_read(entry):
            return [Relative(rival, Stance.RIVAL) for rival in by_words]
        others = {one.memory.id: one for one in by_words + _neighbours(visible, entry, flagged.peers)}
        others |= {one.memory.id: one for one in also if one.memory.id != entry.memory.id}

        def judge(other: Entry) -> Relative | None:
            if not self._can_read(other):
                return Relative(other, Stance.RIVAL) if other in by_words else None
            in_a_series = (
                share_a_subject(entry.memory, other.memory)
                and visible.index.slots[other.memory.id] not in flagged.peers
            )
            found = self._judge(
                entry, other, is_denial=other in flagged.denials, is_flagged=other in by_words
            )
            return None if found and found.stance == Stance.RIVAL and in_a_series else found

        return filter(None, parallel_map(judge, list(others.values())))

    def restatement(self, entry: Entry, others: list[Entry]) -> Relative | None:
        overlaps = [(_overlap(entry, other), other) for other in others]
        for overlap, other in sorted(overlaps, key=lambda pair: -pair[0])[:FOLDS_TRIED]:
            if overlap >= 0.5 and self._can_read(entry) and self._can_read(other):
                found = self._judge(entry, other)
                if found and found.stance == Stance.RESTATEMENT:
                    return found
        return None

    def _can_read(self, entry: Entry) -> bool:
        return is_read_whole(entry.memory.content) and self.encoders.can_read(entry.memory.content)

    def _judge(
        self, entry: Entry, other: Entry, *, is_denial: bool = False, is_flagged: bool = False
    ) -> Relative | None:
        """The pair is put in one order whichever of the two asks, so that both get the same answer."""
        first, second = sorted([entry, other], key=lambda one: (one.moment, one.key))
        if not is_flagged and not _may_be_one_fact(first, second):
            return None
        chances = compare(self.encoders.reader, first.memory, second.memory)
        conflicting = 1.0 if is_denial else sum(chances[one] for one in CONFLICTING)
        if _are_in_order(first, second):
            later, updates, needed = second, conflicting, CONFLICTS_FROM if is_flagged else UPDATES_FROM
        elif chances[Relation.FIRST_UPDATES] > chances[Relation.SECOND_UPDATES]:
            later, updates, needed = first, chances[Relation.FIRST_UPDATES], TELLS_OF_A_CHANGE_FROM
        else:
            later, updates, needed = second, chances[Relation.SECOND_UPDATES], TELLS_OF_A_CHANGE_FROM

        as_update = Relative(other, Stance.LATER_VALUE if later is other else Stance.EARLIER_VALUE, updates)
        if updates >= needed and _may_update(first.memory, second.memory):
            return as_update
        is_sure = conflicting >= CONFLICTS_UNFLAGGED_FROM and _shared_terms(first, second) >= OVERLAP_NEEDED
        is_sure |= conflicting >= CONFLICTS_UNDER_A_SUBJECT_FROM and share_a_subject(
            first.memory, second.memory
        )
        if updates >= needed or is_sure or (is_flagged and conflicting >= CONFLICTS_FROM):
            return Relative(other, Stance.RIVAL, conflicting)
        if chances[Relation.RESTATES] >= RESTATES_FROM and not _has_own_identifier(
            _whole_terms(first), _whole_terms(second)
        ):
            return Relative(other, Stance.RESTATEMENT, chances[Relation.RESTATES])
        is_possible = updates >= DOUBTFUL_UPDATES_FROM and _are_in_order(first, second)
        return (
            replace(as_update, is_doubtful=True)
            if is_possible and _may_update(first.memory, second.memory)
            else None
        )


def _are_in_order(first: Entry, second: Entry) -> bool:
    """The turns of one conversation are, though they may all have arrived at once."""
    ours, theirs = first.memory, second.memory
    in_one_conversation = (
        ours.is_from_a_conversation
        and theirs.is_from_a_conversation
        and ours.session_id == theirs.session_id
        and (ours.created_at, ours.metadata.get("turn")) != (theirs.created_at, theirs.metadata.get("turn"))
    )
    return in_one_conversation or second.moment - first.moment >= ORDERED_FROM


def _may_update(first: MemoryRecord, second: MemoryRecord) -> bool:
    """An editor decides between a draft and a verified memory, or two verified ones under one subject."""
    return first.status == second.status and not (
        first.status == Status.VERIFIED and share_a_subject(first, second)
    )


def _neighbours(visible: VisibleMemories, entry: Entry, peers: Slots) -> list[Entry]:
    index = visible.index
    own, among = index.slots[entry.memory.id], visible.mask & ~index.columns["is_copy"].astype(np.bool_)
    # There are none in PostgreSQL if it was forgotten a moment ago.
    if not among[own] or not len(vectors := index.vectors.of(own)):
        return []
    among[own] = False
    cosines = index.vectors.closest(vectors[0], among, NEIGHBOURS, peers[:NEIGHBOURS])
    near = [slot for slot in sorted(cosines, key=lambda slot: -cosines[slot]) if cosines[slot] >= MIN_COSINE]
    created = index.columns["created"]
    later = [slot for slot in near if created[slot] > created[own]][:LATER_READ]
    earlier = [slot for slot in near if created[slot] <= created[own]][:EARLIER_READ]
    under_its_subject = [slot for slot in near if slot in peers][:PEERS_READ]
    return [index.at(slot) for slot in dict.fromkeys(later + earlier + under_its_subject)]


def _may_be_one_fact(first: Entry, second: Entry) -> bool:
    """The reader heeds subjects too little: a birthday under Mum must not update the one under Dad."""
    if all(count_words(one.memory.content) < LEAST_WORDS for one in (first, second)):
        return False
    names = [_NUMBERED_THING.match(one.memory.content) for one in (first, second)]
    if names[0] and names[1] and names[0][1].casefold() != names[1][1].casefold():
        return False
    return may_share_a_subject(first, second)


def _shared_terms(first: Entry, second: Entry) -> float:
    """The share of the longer one's terms that both have."""
    ours, theirs = first.content_terms, second.content_terms
    return len(ours & theirs) / (max(len(ours), len(theirs)) or 1)


def _whole_terms(entry: Entry) -> Set[str]:
    return whole_terms(entry.memory.content, entry.language)


def _has_own_identifier(ours: Set[str], theirs: Set[str]) -> bool:
    """Whether each has a number or an identifier that the other lacks."""
    return all(any(not term.isalpha() for term in only) for only in (ours - theirs, theirs - ours))


def _overlap(first: Entry, second: Entry) -> float:
    """The share of the shorter one's terms that both have. Zero if each has its own number or identifier."""
    ours, theirs = _whole_terms(first), _whole_terms(second)
    if _has_own_identifier(ours, theirs):
        return 0
    return len(ours & theirs) / (min(len(ours), len(theirs)) or 1)
