"""Previews an import's conflicts, and marks items of the same list as compatible with each other."""

from collections.abc import Iterator
from dataclasses import replace

from django.utils import timezone

from memory.conflicts import BY_WORDS, Relatives, denies
from memory.curation import link_memories, only_proposes
from memory.index import Entry, Index, current_index, visible_beside
from memory.models import Import, Ledger
from memory.records import LinkKind, LinkRecord, Status
from memory.retrieval import RecallSettings, ready_index, settings_of
from memory.transfer.importing.parsed_files import Problem
from memory.transfer.importing.planning import Plan


def preview_conflicts(ledger: Ledger | None, plan: Plan) -> Iterator[Problem]:
    """Find conflicts by comparing words only, since the reader model would take longer than the import."""
    language, now = (settings_of(ledger) if ledger else RecallSettings()).language, timezone.now()
    stored = current_index(ledger, language) if ledger else Index(language)
    index = _as_if_imported(stored, plan)
    rows = {incoming.id: row for row, incoming in reversed(plan.rows)}
    groups = _groups(plan)
    visible, owner = visible_beside(index, None, now), ""
    for incoming in sorted(plan.new.values(), key=lambda one: one.new.user_id):
        if incoming.new.user_id != owner:
            visible = visible_beside(index, owner := incoming.new.user_id, now)
        if entry := visible.entry(incoming.id):
            found = Relatives(visible, BY_WORDS).rivals(entry)
            rivals = [one for one in found if not _listed_together(entry, one, groups)]
            names = [
                str(rows[one.memory.id].place) if one.memory.id in plan.new else one.memory.id
                for one in rivals
            ]
            if names:
                yield Problem(rows[incoming.id].place, f"conflicts with {'; '.join(names)}")


def mark_lists_compatible(batch: Import, plan: Plan, added: set[str]) -> None:
    """Link items of the same list as `compatible` wherever either profile would find them in conflict."""
    groups = _groups(plan)
    if not groups:
        return
    ledger, pairs = batch.ledger, set()
    index, engine = ready_index(ledger, settings_of(ledger))
    visible = visible_beside(index, None, timezone.now())
    judges = [BY_WORDS, engine.judge]
    # Check the older rows of these lists too, since some conflicts are found from only one of the two sides.
    changed = {group for memory_id in added for group in groups.get(memory_id, ())}
    for entry in filter(
        None, (visible.entry(memory_id) for memory_id in groups if groups[memory_id] & changed)
    ):
        for rival in (one for judge in judges for one in Relatives(visible, judge).rivals(entry)):
            if _listed_together(entry, rival, groups) and {entry.memory.id, rival.memory.id} & added:
                pairs.add((min(entry.memory.id, rival.memory.id), max(entry.memory.id, rival.memory.id)))
    for first, second in sorted(pairs):
        link_memories(ledger, first, LinkKind.COMPATIBLE, second, by=batch.actor, reason="Listed together.")


def _groups(plan: Plan) -> dict[str, set[str]]:
    groups: dict[str, set[str]] = {}
    for row, incoming in plan.rows:
        if row.group is not None:
            groups.setdefault(incoming.id, set()).add(row.group)
    return groups


def _listed_together(first: Entry, second: Entry, groups: dict[str, set[str]]) -> bool:
    """Whether both are items of one list. A statement and its denial still conflict, so they do not count."""
    shared = groups.get(first.memory.id, set()) & groups.get(second.memory.id, set())
    return bool(shared) and not denies(first.memory.content, second.memory.content, first.language)


def _as_if_imported(stored: Index, plan: Plan) -> Index:
    def status(memory_id: str) -> Status:
        if memory_id in plan.new:
            return plan.new[memory_id].new.status
        return stored.entry(memory_id).memory.status if memory_id in stored.slots else Status.ARCHIVED

    links: dict[str, list[LinkRecord]] = {}
    retired = {memory_id for memory_id, one in plan.new.items() if one.new.status == Status.ARCHIVED}
    retired |= {memory.id for memory in plan.archived}
    for link in plan.links:
        supersedes = link.kind == LinkKind.SUPERSEDES
        proposes = only_proposes(status(link.source.id), status(link.target_id))
        proposed = supersedes and (proposes if link.proposed is None else link.proposed)
        if supersedes and not proposed:
            retired.add(link.target_id)
        for end in (link.source.id, link.target_id):
            links.setdefault(end, []).append(LinkRecord(link.source.id, link.kind, link.target_id, proposed))
    return stored.without(retired).adding(
        Entry(replace(one.record(one.unsaved(None)), links=tuple(links.get(one.id, ()))), stored.language)
        for one in plan.new.values()
        if one.id not in retired
    )
