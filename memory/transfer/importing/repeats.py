"""Finds the stored memory, or the earlier row, that a row without an id says again."""

import json
from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from memory.curation import NewMemory, fingerprint
from memory.models import Memory, Revision, chunked, read_snapshot
from memory.records import MemoryRecord, Status
from memory.transfer.importing.rows import Row

Names = tuple[str, ...]


@dataclass
class Stored:
    """The ledger's memories that a file may name or repeat."""

    memories: list[Memory] = field(default_factory=list)
    # By fingerprint, the ids of those that have it.
    alike: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    # By id: as it is, and as it was first written. They are loaded only where more than the text is compared.
    states: dict[str, list[MemoryRecord]] = field(default_factory=dict)
    # Those that a sync took out of recall. If their text returns to the file, it is new again.
    displaced: set[str] = field(default_factory=set)

    def add_states(self, states: Mapping[str, list[MemoryRecord]]) -> None:
        self.states |= states
        for memory_id, records in states.items():
            for digest in set(map(fingerprint, records)) - {fingerprint(records[0])}:
                self.alike[digest].append(memory_id)


def states_of(keys: Sequence[int]) -> dict[str, list[MemoryRecord]]:
    """Each memory as it is, followed by its first version if it has been edited."""
    states: dict[str, list[MemoryRecord]] = {}
    for chunk in chunked(keys):
        records = Memory.objects.filter(pk__in=chunk).records_by_key()
        states |= {record.id: [record] for record in records.values()}
        edited = [key for key, record in records.items() if record.version > 1]
        firsts = dict(Revision.objects.filter(memory__in=edited, version=1).values_list("memory", "snapshot"))
        for key, snapshot in firsts.items():
            states[records[key].id].append(read_snapshot(snapshot))
    return states


class Repeats:
    """Rows of a table are the same only if every kept column agrees. For other rows, the text decides."""

    def __init__(self, stored: Stored) -> None:
        self._stored = stored
        self._in_file: dict[tuple[str, str], str] = {}
        self._seen = set(stored.alike)
        self._by_details: dict[tuple[str, Names, str], dict[str, deque[str]]] = {}
        self._claimed = set[str]()

    def find(self, row: Row, digest: str) -> str | None:
        if earlier := self._in_file.get(_identity(row, digest)):
            return earlier
        avoided = self._stored.displaced if row.memory.status != Status.ARCHIVED else ()
        if not row.shape or not (row.shape.compared or row.shape.numbering):
            return next((one for one in self._stored.alike.get(digest, ()) if one not in avoided), None)
        # Rows that differ only in their numbers each need a stored memory of their own.
        candidates = self._with_the_details(row, digest, row.shape.numbering)
        while candidates and (candidates[0] in self._claimed or candidates[0] in avoided):
            candidates.popleft()
        return candidates[0] if candidates else None

    def note(self, row: Row, digest: str, memory_id: str) -> None:
        self._in_file.setdefault(_identity(row, digest), memory_id)
        self._claimed.add(memory_id)
        self._seen.add(digest)

    def has_the_text(self, digest: str) -> bool:
        return digest in self._seen

    def _with_the_details(self, row: Row, digest: str, numbering: str) -> deque[str]:
        names = _compared(row)
        if digest not in self._stored.alike:
            return deque()
        if (digest, names, numbering) not in self._by_details:
            found = self._by_details[digest, names, numbering] = defaultdict(deque)
            for memory_id in self._stored.alike[digest]:
                for record in self._stored.states.get(memory_id, ()):
                    found[_details(record, names, numbering)].append(memory_id)
        return self._by_details[digest, names, numbering][_details(row.memory, names, numbering)]


def _identity(row: Row, digest: str) -> tuple[str, str]:
    if not row.shape:
        return digest, ""
    return digest, _details(row.memory, (*_compared(row), "metadata"), "")


def _compared(row: Row) -> Names:
    """A date that was left blank becomes the time of the import, so it cannot be compared later."""
    names = row.shape.compared if row.shape else ()
    return tuple(name for name in names if name != "supersedes" and getattr(row.memory, name) is not None)


def _details(memory: NewMemory | MemoryRecord, names: Iterable[str], numbering: str) -> str:
    converted = {
        "evidence": [(row.kind, row.ref, row.note) for row in memory.evidence],
        "metadata": {name: value for name, value in memory.metadata.items() if name != numbering},
    }
    values = [converted[name] if name in converted else getattr(memory, name) for name in names]
    return json.dumps(values, sort_keys=True, default=str)
