"""A memory as plain data: what writes return, the index holds, history keeps and the API sends."""

from dataclasses import dataclass, fields, replace
from datetime import datetime
from enum import StrEnum
from typing import Any

from pydantic import TypeAdapter

# The ids of drafts that quote a working set. Forgetting looks for its text in these.
CONSOLIDATION_PREFIX = "consolidation-"
# The kinds of evidence that mark a conversation's turn, and a fact drawn from one. The second names its turn.
CHAT_TURN, QUOTED_TURN = "chat turn", "quoted turn"


class MemoryType(StrEnum):
    FACT = "fact"
    DECISION = "decision"
    PREFERENCE = "preference"
    TASK = "task"
    ARCHITECTURE = "architecture"
    RESEARCH = "research"


class Status(StrEnum):
    DRAFT = "draft"
    VERIFIED = "verified"
    ARCHIVED = "archived"


class LinkKind(StrEnum):
    SUPERSEDES = "supersedes"
    SUPPORTS = "supports"
    RELATES = "relates"
    CONTRADICTS = "contradicts"
    COMPATIBLE = "compatible"


@dataclass(frozen=True, slots=True)
class EvidenceRecord:
    kind: str
    ref: str
    note: str


@dataclass(frozen=True, slots=True)
class LinkRecord:
    source: str
    kind: LinkKind
    target: str
    # True for a draft's claim to supersede a verified memory, until an editor verifies the draft.
    proposed: bool

    def other_end(self, memory_id: str) -> str:
        return self.target if self.source == memory_id else self.source


@dataclass(frozen=True, slots=True)
class MemoryRecord:
    """Add a new field at the end: a CSV export has its columns in this order."""

    id: str
    content: str
    subject: str
    tags: tuple[str, ...]
    type: MemoryType
    status: Status
    confidence: float
    source_agent: str
    session_id: str
    evidence: tuple[EvidenceRecord, ...]
    user_id: str | None
    metadata: dict[str, Any]
    supersedes: str | None
    superseded_by: str | None
    links: tuple[LinkRecord, ...]
    created_at: datetime
    updated_at: datetime
    valid_until: datetime | None
    version: int

    def equals_apart_from_links(self, other: "MemoryRecord") -> bool:
        links = {"links": other.links, "supersedes": other.supersedes, "superseded_by": other.superseded_by}
        return replace(self, **links) == other  # type: ignore[arg-type]

    @property
    def compatible_ids(self) -> set[str]:
        return {link.other_end(self.id) for link in self.links if link.kind == LinkKind.COMPATIBLE}

    @property
    def is_from_a_conversation(self) -> bool:
        return any(row.kind in (CHAT_TURN, QUOTED_TURN) for row in self.evidence)

    @property
    def is_the_assistants(self) -> bool:
        return self.is_from_a_conversation and self.metadata.get("role") == "assistant"

    def is_expired(self, now: datetime) -> bool:
        return self.valid_until is not None and self.valid_until <= now

    def is_retired(self) -> bool:
        return self.status == Status.ARCHIVED or self.superseded_by is not None

    def is_live(self, now: datetime) -> bool:
        return not self.is_retired() and not self.is_expired(now)


RECORD_FIELDS = tuple(field.name for field in fields(MemoryRecord))
RECORD_JSON = TypeAdapter(MemoryRecord)
