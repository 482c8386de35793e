"""Compares a source's files with what it brought before: which memories changed, and which are gone."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from memory.curation import IncomingLink, IncomingMemory, displaced_by_syncs
from memory.models import Ledger
from memory.records import LinkKind, MemoryRecord, Status
from memory.text import squash
from memory.transfer.importing.planning import Plan, Replacement
from memory.transfer.importing.repeats import states_of
from memory.transfer.importing.rows import Row

# A new note replaces one that is gone if they have this share of their words in common. If fewer, the old
# one is archived, which recall cannot tell apart from a replacement.
SAME_NOTE_FROM = 0.5
# A word that more of the gone notes have than this is not used to find candidates.
_COMMON_FROM = 50
_CANDIDATES = 5
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")


@dataclass
class Brought:
    """What a source's earlier imports added."""

    # By id: the memory as it is, and then as it was imported, if an editor has changed it.
    states: dict[str, list[MemoryRecord]] = field(default_factory=dict)
    displaced: set[str] = field(default_factory=set)


def brought_by(ledger: Ledger | None, source: str | None) -> Brought:
    if not (ledger and source):
        return Brought()
    keys = list(ledger.memories.filter(imported_in__source=source).values_list("pk", flat=True))
    return Brought(states_of(keys), displaced_by_syncs(ledger))


def freed_of_used_ids(rows: Sequence[Row], brought: Brought) -> list[Row]:
    """A row that changed under its id becomes a new memory, so that the old value keeps its history."""

    def has_changed(row: Row) -> bool:
        if not (states := brought.states.get(row.memory.id or "")):
            return False
        has_returned = states[0].id in brought.displaced and row.memory.status != Status.ARCHIVED
        return has_returned or states[0].content != row.memory.content

    return [
        replace(row, memory=row.memory.model_copy(update={"id": None}), former_id=row.memory.id)
        if has_changed(row)
        else row
        for row in rows
    ]


def add_changes(plan: Plan, brought: Brought, *, may_archive: bool) -> None:
    present = {incoming.id for row, incoming in plan.rows if row.memory.status != Status.ARCHIVED}
    mentioned = {incoming.id for _, incoming in plan.rows}
    gone = {
        memory_id: states
        for memory_id, states in brought.states.items()
        if memory_id not in present
        and not states[0].is_retired()
        and not _awaits_an_editor(states[0], present)
        # The file has called it archived all along, and an editor has brought it back.
        and not (memory_id in mentioned and states[-1].status == Status.ARCHIVED)
    }
    for link in (link for link in plan.links if link.kind == LinkKind.SUPERSEDES):
        gone.pop(link.target_id, None)
    new = {incoming.id: row for row, incoming in reversed(plan.rows) if incoming.id in plan.new}
    paired = set[str]()
    for new_id, old_id in [*_by_id(new, brought), *_by_text(new, gone, plan)]:
        if (
            new_id not in paired
            and old_id in gone
            and (gone[old_id][0].user_id or "") == new[new_id].memory.user_id
        ):
            paired.add(new_id)
            _replace(plan, new[new_id], plan.new[new_id], gone.pop(old_id)[0])
    plan.replaced.sort(key=lambda one: one.row.place)
    plan.archived = [states[0] for states in gone.values()] if may_archive else []


def _replace(plan: Plan, row: Row, incoming: IncomingMemory, old: MemoryRecord) -> None:
    plan.replaced.append(Replacement(row, old))
    plan.links.append(IncomingLink(incoming, LinkKind.SUPERSEDES, old.id, proposed=None))


def _awaits_an_editor(memory: MemoryRecord, present: set[str]) -> bool:
    """Its line changed in an earlier sync, but it is verified, so the new one only proposes to replace it."""
    return any(link.proposed and link.target == memory.id and link.source in present for link in memory.links)


def _by_id(new: dict[str, Row], brought: Brought) -> Iterator[tuple[str, str]]:
    for new_id, row in new.items():
        if old_id := row.former_id:
            while (successor := brought.states[old_id][0].superseded_by) in brought.states:
                old_id = str(successor)
            yield new_id, old_id


def _by_text(new: dict[str, Row], gone: dict[str, list[MemoryRecord]], plan: Plan) -> list[tuple[str, str]]:
    """The most alike first. The subject must be the same, or else have left the files, as when renamed."""
    old_words = {old_id: _words(states[-1].content) for old_id, states in gone.items()}
    holders = defaultdict(list)
    for old_id, words in old_words.items():
        for key in (*words, *((gone[old_id][-1].subject, word) for word in words)):
            holders[key].append(old_id)
    subjects, scored = {squash(row.memory.subject) for row, _ in plan.rows}, []
    for new_id, row in new.items():
        words, subject = _words(row.memory.content), row.memory.subject
        keys = (*sorted(words), *((subject, word) for word in sorted(words)))
        shared = Counter(one for key in keys if len(holders[key]) <= _COMMON_FROM for one in holders[key])
        for old_id, _ in shared.most_common(_CANDIDATES):
            old, theirs = gone[old_id][-1], old_words[old_id]
            likeness = 2 * len(words & theirs) / (len(words) + len(theirs))
            is_renamed = (
                squash(old.subject) not in subjects
                and _words(old.subject) & _words(subject)
                and likeness == 1
            )
            if likeness >= SAME_NOTE_FROM and (squash(old.subject) == squash(subject) or is_renamed):
                scored.append((likeness, new_id, old_id))
    return [(new_id, old_id) for _, new_id, old_id in sorted(scored, key=lambda one: -one[0])]


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold()))
