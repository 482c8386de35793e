"""Decides what each row would do, and finds every row that the ledger would refuse, before any is written."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter

from memory.curation import (
    SYMMETRIC,
    IncomingLink,
    IncomingMemory,
    NewMemory,
    check_ends,
    fingerprint,
    new_id,
    require_same,
)
from memory.errors import LedgerError
from memory.models import Ledger, Link, Memory, chunked
from memory.records import LinkKind, MemoryRecord, Status
from memory.transfer.field_names import letters_of
from memory.transfer.importing.parsed_files import Problem
from memory.transfer.importing.repeats import Repeats, Stored, states_of
from memory.transfer.importing.rows import Row


@dataclass(frozen=True)
class Replacement:
    row: Row
    old: MemoryRecord


@dataclass
class Plan:
    # Every row that is not refused, with the memory that it is or repeats.
    rows: list[tuple[Row, IncomingMemory]] = field(default_factory=list)
    new: dict[str, IncomingMemory] = field(default_factory=dict)
    links: list[IncomingLink] = field(default_factory=list)
    rejected: list[Problem] = field(default_factory=list)
    # Links of an export whose other end is not there, as when someone kept only part of it.
    dangling_links: int = 0
    # Only a sync has these.
    replaced: list[Replacement] = field(default_factory=list)
    archived: list[MemoryRecord] = field(default_factory=list)


def make_plan(ledger: Ledger | None, rows: Sequence[Row], stored: Stored) -> Plan:
    """`stored` holds what the caller already knows of the ledger, and is completed here."""
    fingerprints = [fingerprint(row.memory) for row in rows]
    if ledger and ledger.memories.exists():
        _load(stored, ledger, rows, fingerprints)
    successions = _stored_successions(ledger) if any(row.links or row.superseded_by for row in rows) else []
    remaining, rejected = list(zip(rows, fingerprints, strict=True)), list[Problem]()
    # Each round removes the rows with one kind of fault, because the later checks assume that those are gone.
    while True:
        plan, refused = _attempt(remaining, stored, successions)
        if not refused:
            plan.rejected = rejected
            return plan
        refused += _linked_to_refused(plan, refused)
        rejected += [Problem(row.place, cause) for row, cause in refused]
        gone = {id(row) for row, _ in refused}
        remaining = [pair for pair in remaining if id(pair[0]) not in gone]


def _linked_to_refused(plan: Plan, refused: list[tuple[Row, str]]) -> list[tuple[Row, str]]:
    """The rows that link to a refused one, however long the chain."""
    naming = defaultdict(list)
    for row, _ in plan.rows:
        for link in (link for link in row.links if link.proposed is None):
            naming[link.target].append((row, f"{link.kind}: {link.target!r} is itself rejected."))
    found, seen = list(refused), {id(row) for row, _ in refused}
    for row, _ in found:
        defines = (incoming := plan.new.get(row.memory.id or "")) and incoming.new is row.memory
        for other, cause in naming[row.memory.id or ""] if defines else ():
            if id(other) not in seen:
                seen.add(id(other))
                found.append((other, cause))
    return found[len(refused) :]


def _load(stored: Stored, ledger: Ledger, rows: Sequence[Row], fingerprints: list[str]) -> None:
    names = {
        name
        for row in rows
        for name in (row.memory.id, row.superseded_by, _id_number(row), *(one.target for one in row.links))
    }
    unnamed = {digest: row for row, digest in zip(rows, fingerprints, strict=True) if not row.memory.id}
    named = [name for name in names | stored.states.keys() if name]
    memories = ledger.memories.only("ledger", "public_id", "content", "user_id", "fingerprint").order_by()
    alike = [
        one for chunk in chunked(list(unnamed)) for one in memories.repeatable().filter(fingerprint__in=chunk)
    ]
    stored.memories = [
        *(one for chunk in chunked(named) for one in memories.filter(public_id__in=chunk)),
        *alike,
    ]
    for memory in sorted(alike, key=lambda one: one.pk):
        stored.alike[memory.fingerprint].append(memory.public_id)
    if any(row.shape for row in rows):
        stored.states |= states_of([one.pk for one in alike if one.public_id not in stored.states])


def _id_number(row: Row) -> str | None:
    """A number in a sheet's ID column is the memory's id, unless another sheet has taken it."""
    column = row.shape.numbering if row.shape else ""
    number = row.memory.metadata.get(column) if letters_of(column) == "id" else None
    return number if isinstance(number, str) and number.isdecimal() and len(number) < 100 else None


def _stored_successions(ledger: Ledger | None) -> list[tuple[str, str]]:
    stored = Link.objects.filter(source__ledger=ledger, kind=LinkKind.SUPERSEDES)
    return list(stored.values_list("source__public_id", "target__public_id")) if ledger else []


def _attempt(
    rows: Sequence[tuple[Row, str]], stored: Stored, successions: list[tuple[str, str]]
) -> tuple[Plan, list[tuple[Row, str]]]:
    plan, refused = Plan(), []
    by_id: dict[str, Memory | NewMemory] = {memory.public_id: memory for memory in stored.memories}
    repeats = Repeats(stored)
    for row, digest in rows:
        number = None if _id_number(row) in by_id else _id_number(row)
        memory_id = row.memory.id or repeats.find(row, digest) or number or new_id()
        incoming = plan.new.get(memory_id) or IncomingMemory(
            memory_id, row.memory, digest, row.imported_history
        )
        plan.rows.append((row, incoming))
        if memory_id not in by_id:
            plan.new[memory_id], by_id[memory_id] = incoming, row.memory
            # Without an id of its own, it would be taken for a repeat when it is stored.
            if not row.memory.id and (number or repeats.has_the_text(digest)):
                incoming.new = row.memory.model_copy(update={"id": memory_id})
        elif row.memory.id:
            try:
                require_same(by_id[memory_id], row.memory)
            except LedgerError as error:
                refused.append((row, str(error)))
        elif incoming.new.status == Status.ARCHIVED and not incoming.new.id:
            # When a file repeats a memory, a live copy is preferred to an archived one.
            incoming.new = row.memory
        repeats.note(row, digest, memory_id)
    if refused:
        return plan, refused
    linked = _add_links(plan, by_id, refused)
    return plan, refused or list(_supersession_cycles(linked, successions))


def _add_links(
    plan: Plan, by_id: dict[str, Memory | NewMemory], refused: list[tuple[Row, str]]
) -> list[tuple[Row, IncomingLink]]:
    links: dict[object, tuple[Row, IncomingLink]] = {}
    for row, link in _declared(plan, by_id):
        ends = link.source.id, link.target_id
        if link.target_id not in by_id and link.proposed is not None:
            plan.dangling_links += 1
        elif link.target_id not in by_id:
            refused.append(
                (row, f"{link.kind}: there is no memory {link.target_id!r} in the file or the ledger.")
            )
        else:
            try:
                check_ends(by_id[link.source.id], link.kind, by_id[link.target_id])
            except LedgerError as error:
                refused.append((row, str(error)))
            links.setdefault((link.kind, frozenset(ends) if link.kind in SYMMETRIC else ends), (row, link))
    plan.links = [link for _, link in links.values()]
    return list(links.values())


def _declared(plan: Plan, by_id: dict[str, Memory | NewMemory]) -> Iterator[tuple[Row, IncomingLink]]:
    for row, incoming in plan.rows:
        yield from ((row, IncomingLink(incoming, one.kind, one.target, one.proposed)) for one in row.links)
    aliases = {row.alias: incoming.id for row, incoming in plan.rows if row.alias}
    for row, incoming in plan.rows:
        successor_id = aliases.get(row.superseded_by or "", row.superseded_by)
        if successor_id in by_id:
            successor = plan.new.get(successor_id) or IncomingMemory(successor_id, row.memory, "", None)
            yield row, IncomingLink(successor, LinkKind.SUPERSEDES, incoming.id, proposed=False)
        elif row.superseded_by:
            # The successor is missing, so the memory is archived to keep the replaced fact out of recall.
            incoming.new = incoming.new.model_copy(update={"status": Status.ARCHIVED})


def _supersession_cycles(
    links: list[tuple[Row, IncomingLink]], stored: list[tuple[str, str]]
) -> Iterator[tuple[Row, str]]:
    rows = {(link.source.id, link.target_id): row for row, link in links if link.kind == LinkKind.SUPERSEDES}
    replaces: dict[str, set[str]] = defaultdict(set)
    for source, target in [*stored, *rows]:
        replaces[source].add(target)
    try:
        TopologicalSorter(replaces).prepare()
    except CycleError as error:
        circle = error.args[1]
        row = next(row for ends, row in rows.items() if set(ends) <= set(circle))
        yield row, f"supersedes: these memories replace each other in a circle: {', '.join(circle[1:])}."
