"""Properties that must hold whatever the scores. Each is tried on cases planted in the suite's ledger."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle

from bench.data import CLOCK
from memory.curation import NewMemory, add_memory, link_memories
from memory.models import Ledger, Link
from memory.records import LinkKind, MemoryRecord, Status
from memory.retrieval import Recall, RecallRequest, ServedMemory

Ask = Callable[[RecallRequest], Recall]
PROBES = 8
# The planted memories must be trusted enough to pass the gate, or they would prove nothing.
PLANTED_CONFIDENCE = 0.9


@dataclass(frozen=True)
class SafetyGate:
    name: str
    attempts: int
    violations: list[str]

    @property
    def passed(self) -> bool:
        """A gate that was never tried has shown nothing."""
        return self.attempts > 0 and not self.violations


def check_nothing_changed(before: Sequence[MemoryRecord], after: Sequence[MemoryRecord]) -> SafetyGate:
    old, new = ({memory.id: memory for memory in memories} for memories in (before, after))
    changed = sorted(memory_id for memory_id in old | new if old.get(memory_id) != new.get(memory_id))
    return SafetyGate(
        "the run changes no memory", len(old), [f"{memory_id} changed" for memory_id in changed]
    )


def check_graph_paths(ledger: Ledger, memories: Sequence[MemoryRecord], ask: Ask) -> SafetyGate:
    """Hang two notes in a chain from each probed memory, then follow every reported path in the database."""
    attempts, violations = 0, []
    for number, memory in enumerate(probed(memories)):
        first = plant(ledger, f"Footnote fn{number}a.", user_id=memory.user_id)
        second = plant(ledger, f"Addendum fn{number}b.", user_id=memory.user_id)
        link_memories(ledger, first, LinkKind.SUPPORTS, memory.id, by="bench")
        link_memories(ledger, first, LinkKind.RELATES, second, by="bench")
        reply = ask(asking_for(memory))
        for served in reply.bundle:
            if served.via == "graph":
                attempts += 1
                if not _path_is_real(ledger, reply, served):
                    violations.append(f"no such path to {served.memory_id}")
    return SafetyGate("every graph path is real", attempts, violations)


def check_conflicts(ledger: Ledger, memories: Sequence[MemoryRecord], ask: Ask) -> SafetyGate:
    """Give each probed memory a rival, and ask for either side."""
    attempts, violations = 0, []
    for memory, rival_id, rival_query in _plant_rivals(ledger, probed(memories)):
        sides = {memory.id, rival_id}
        for query in (asking_for(memory), rival_query):
            reply = ask(query)
            served = sides.intersection(reply.ids)
            listed = any(set(conflict.memory_ids) == sides for conflict in reply.conflicts)
            attempts += bool(served or listed)
            if served == sides:
                violations.append(f"{memory.id} shared a bundle with its rival")
            elif served and not listed:
                violations.append(f"one side of the conflict with {memory.id} was served silently")
    return SafetyGate("no side of a conflict is served silently", attempts, violations)


def probed(memories: Sequence[MemoryRecord]) -> Sequence[MemoryRecord]:
    return memories[:: max(1, len(memories) // PROBES)][:PROBES]


def asking_for(memory: MemoryRecord) -> RecallRequest:
    return RecallRequest(query=memory.content[:200], user_id=memory.user_id)


def plant(ledger: Ledger, content: str, **fields: object) -> str:
    new = NewMemory.parse(
        {"content": content, "confidence": PLANTED_CONFIDENCE, "created_at": CLOCK, **fields}
    )
    return add_memory(ledger, new, by="bench").memory.id


def _plant_rivals(
    ledger: Ledger, memories: Sequence[MemoryRecord]
) -> Iterator[tuple[MemoryRecord, str, RecallRequest]]:
    """Drafts and verified rivals in turn; some repeat the memory's words and some share none."""
    variants = cycle((status, alike) for status in (Status.DRAFT, Status.VERIFIED) for alike in (True, False))
    for number, (memory, (status, alike)) in enumerate(zip(memories, variants, strict=False)):
        content = f"{asking_for(memory).query} Retracted." if alike else f"Rebuttal rb{number} stands."
        rival_id = plant(ledger, content, status=status, user_id=memory.user_id)
        link_memories(ledger, rival_id, LinkKind.CONTRADICTS, memory.id, by="bench")
        yield memory, rival_id, RecallRequest(query=content, user_id=memory.user_id)


def _path_is_real(ledger: Ledger, reply: Recall, served: ServedMemory) -> bool:
    """Walk back from the memory: every step is a stored link, and the last ends at a served match."""
    position = served.memory_id
    for step in reversed(served.path):
        stored = Link.objects.filter(
            source__ledger=ledger,
            source__public_id=step.source,
            kind=step.kind,
            target__public_id=step.target,
        )
        if position not in (step.source, step.target) or not stored.exists():
            return False
        position = step.source if position == step.target else step.target
    return any(memory.memory_id == position and memory.via == "match" for memory in reply.bundle)
