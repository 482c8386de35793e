"""The live memories that stand in some relation to a given one. An editor's link outranks any inference."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Protocol

from memory.conflicts.word_rule import flag_by_words
from memory.index import Entry, VisibleMemories
from memory.records import LinkKind, MemoryRecord, Status

# Raise it when other pairs could be found, so that the editors' queues are filled again.
RULES_VERSION = 3


class Stance(StrEnum):
    """What another memory is to the given one."""

    RIVAL = "rival"
    LATER_VALUE = "later value"
    EARLIER_VALUE = "earlier value"
    RESTATEMENT = "restatement"


@dataclass(frozen=True)
class Relative:
    entry: Entry
    stance: Stance
    probability: float = 1
    # True for an update that is too doubtful to count, unless a query gives a further reason to.
    is_doubtful: bool = False


class Judge(Protocol):
    def relatives(self, visible: VisibleMemories, entry: Entry, also: Sequence[Entry]) -> Iterable[Relative]:
        """Among its neighbours, and among `also`."""

    def restatement(self, entry: Entry, others: list[Entry]) -> Relative | None:
        """The one of `others` that says the same as `entry`, if any does."""


class _WordJudge:
    """Words can show that two memories disagree, but not that a fact has changed or been said again."""

    def relatives(self, visible: VisibleMemories, entry: Entry, also: Sequence[Entry]) -> Iterable[Relative]:
        flagged = flag_by_words(visible, entry)
        return [Relative(rival, Stance.RIVAL) for rival in flagged.denials + flagged.other_values]

    def restatement(self, entry: Entry, others: list[Entry]) -> Relative | None:
        return None


BY_WORDS: Judge = _WordJudge()


def find_relatives(visible: VisibleMemories, entry: Entry, judge: Judge) -> list[Relative]:
    """In the order of their ids."""
    return [one for one in possible_relatives(visible, entry, judge) if not one.is_doubtful]


def possible_relatives(
    visible: VisibleMemories, entry: Entry, judge: Judge, also: Sequence[Entry] = ()
) -> list[Relative]:
    memory = entry.memory
    inferred = (_with_the_assistant_giving_way(memory, one) for one in judge.relatives(visible, entry, also))
    found = {one.entry.memory.id: one for one in inferred if one}
    for link in memory.links:
        declared = link.kind == LinkKind.CONTRADICTS or link.proposed
        if declared and (rival := visible.entry(link.other_end(memory.id))):
            found[rival.memory.id] = Relative(rival, Stance.RIVAL)
    return [found[memory_id] for memory_id in sorted(found.keys() - memory.compatible_ids)]


def _with_the_assistant_giving_way(memory: MemoryRecord, relative: Relative) -> Relative | None:
    """An assistant's words may be a guess. Whatever disagrees with them is served in their place."""
    other = relative.entry.memory
    if memory.is_the_assistants == other.is_the_assistants:
        return relative
    if relative.stance == Stance.RESTATEMENT or relative.is_doubtful:
        return None
    if Status.VERIFIED in (memory.status, other.status):
        return replace(relative, stance=Stance.RIVAL)
    return replace(relative, stance=Stance.LATER_VALUE if memory.is_the_assistants else Stance.EARLIER_VALUE)
