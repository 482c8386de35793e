"""Finds every row that the ledger would refuse, before anything is written."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter

from memory.curation import NewMemory
from memory.curation.duplicates import fingerprint, require_same
from memory.curation.link_rules import check_ends
from memory.errors import LedgerError
from memory.models import Ledger, Link, Memory
from memory.records import LinkKind
from memory.transfer.rows import Row


@dataclass
class Preview:
    new: int = 0
    problems: list[tuple[int, str]] = field(default_factory=list)


def preview_rows(ledger: Ledger | None, rows: list[Row]) -> Preview:
    stored = (
        ledger.memories.only("ledger", "public_id", "content", "user_id", "fingerprint") if ledger else []
    )
    by_id: dict[str, Memory | NewMemory] = {memory.public_id: memory for memory in stored}
    id_by_fingerprint = {memory.fingerprint: memory.public_id for memory in reversed(list(stored))}

    preview, sources = Preview(), []
    for row in rows:
        digest = fingerprint(row.memory)
        memory_id = row.memory.id or id_by_fingerprint.get(digest) or f"(line {row.line})"
        sources.append((memory_id, row))
        if memory_id not in by_id:
            preview.new += 1
            by_id[memory_id] = row.memory
            id_by_fingerprint.setdefault(digest, memory_id)
        elif row.memory.id:
            try:
                require_same(by_id[memory_id], row.memory)
            except LedgerError as error:
                preview.problems.append((row.line, str(error)))

    preview.problems += _bad_links(sources, by_id)
    preview.problems += _cycle(ledger, sources)
    return preview


def _bad_links(
    sources: list[tuple[str, Row]], by_id: dict[str, Memory | NewMemory]
) -> Iterator[tuple[int, str]]:
    for memory_id, row in sources:
        for link in row.links:
            if link.target not in by_id:
                yield row.line, f"{link.kind}: there is no memory {link.target!r} in the file or the ledger."
                continue
            try:
                check_ends(by_id[memory_id], link.kind, by_id[link.target])
            except LedgerError as error:
                yield row.line, str(error)


def _cycle(ledger: Ledger | None, sources: list[tuple[str, Row]]) -> Iterator[tuple[int, str]]:
    replaces: dict[str, set[str]] = defaultdict(set)
    if ledger:
        stored = Link.objects.filter(source__ledger=ledger, kind=LinkKind.SUPERSEDES)
        for source, target in stored.values_list("source__public_id", "target__public_id"):
            replaces[source].add(target)
    for memory_id, row in sources:
        targets = {link.target for link in row.links if link.kind == LinkKind.SUPERSEDES}
        replaces[memory_id] |= targets - {memory_id}
    try:
        TopologicalSorter(replaces).prepare()
    except CycleError as error:
        circle = error.args[1]
        line = next(row.line for memory_id, row in sources if memory_id in circle and row.links)
        yield line, f"supersedes: these memories replace each other in a circle: {', '.join(circle[1:])}."
