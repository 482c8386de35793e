"""The `emr-recall-v1` reply."""

from datetime import datetime
from typing import Any, Literal

from django.urls import reverse
from pydantic import BaseModel

from memory.dates import Period
from memory.encoders import QueryKind
from memory.metrics import stage
from memory.records import EvidenceRecord, MemoryRecord, MemoryType, Status
from memory.relevance import Mode
from memory.retrieval.activation import components
from memory.retrieval.finding import Finding, Step, Via, near_misses
from memory.retrieval.output import wording
from memory.retrieval.output.budget import SHORTEST_EXCERPT, excerpt_within
from memory.retrieval.output.prompt import write_prompt
from memory.retrieval.settings import Profile
from memory.retrieval.trace import Trace, Verdict


class Span(BaseModel):
    """The words that answer. The offsets count characters of the whole content, even if that was cut."""

    text: str
    start: int
    end: int


class DatedMemory(BaseModel):
    memory_id: str
    content: str
    created_at: datetime

    @classmethod
    def of(cls, memory: MemoryRecord) -> "DatedMemory":
        return cls(memory_id=memory.id, content=memory.content, created_at=memory.created_at)


class ServedMemory(BaseModel):
    memory_id: str
    content: str
    subject: str
    type: MemoryType
    status: Status
    confidence: float
    activation: float
    tags: list[str]
    via: Via
    stale: bool
    truncated: bool
    span: Span | None
    path: list[Step]
    user_id: str | None
    metadata: dict[str, Any]
    created_at: datetime
    # The earlier memories that this one seems to bring up to date, the latest first.
    replaces: list[DatedMemory] = []
    restated_by: list[str] = []
    # Set if a later memory updates it, and the recall's period or filters asked for this one.
    outdated_since: datetime | None = None


class RelatedMemory(BaseModel):
    memory_id: str
    content: str
    reason: str


class Conflict(BaseModel):
    subject: str
    memory_ids: list[str]
    contents: list[str]
    unresolved: bool = True

    @classmethod
    def between(cls, first: MemoryRecord, second: MemoryRecord) -> "Conflict":
        return cls(
            subject=first.subject or second.subject,
            memory_ids=[first.id, second.id],
            contents=[first.content, second.content],
        )


class Provenance(BaseModel):
    memory_id: str
    recalled_because: list[str]
    activation: float
    components: dict[str, float]
    source_agent: str
    session_id: str
    evidence: list[EvidenceRecord]


class Recall(BaseModel):
    protocol: Literal["emr-recall-v1"] = "emr-recall-v1"
    recall_id: str
    profile: Profile
    # The mode that was used, and what the query was taken for.
    mode: Mode = Mode.ANSWER
    query_kind: QueryKind = QueryKind.QUESTION
    verdict: Verdict
    abstained: bool
    abstention_reason: str | None
    bundle: list[ServedMemory]
    more: bool = False
    period: Period | None = None
    related: list[RelatedMemory]
    conflicts: list[Conflict]
    # About how many further conflicts there are, beyond those listed.
    more_conflicts: int = 0
    warnings: list[str] = []
    provenance: list[Provenance]
    context: str
    explain_url: str

    @property
    def ids(self) -> list[str]:
        return [memory.memory_id for memory in self.bundle]

    @property
    def matches(self) -> list[ServedMemory]:
        return [memory for memory in self.bundle if memory.via == "match"]


@stage("reply")
def write_reply(trace: Trace) -> Recall:
    related = near_misses(trace.findings) if trace.verdict == Verdict.RELATED else []
    pairs, listed = trace.conflicts(), trace.listed_conflicts()
    return Recall(
        recall_id=str(trace.id),
        profile=trace.settings.profile,
        mode=trace.mode,
        query_kind=trace.question.choice.kind,
        verdict=trace.verdict,
        abstained=trace.verdict != Verdict.ANSWERED,
        abstention_reason=trace.abstention_reason,
        bundle=[_served(trace, finding) for finding in trace.served],
        more=trace.more,
        period=trace.question.time.period,
        related=[_related(finding) for finding in related],
        conflicts=[_conflict(trace, *pair) for pair in listed],
        more_conflicts=len(pairs) - len(listed) + sum(one.more_rivals for one in trace.findings),
        warnings=list(trace.warnings),
        provenance=[_provenance(finding) for finding in trace.served if trace.request.include_provenance],
        context=write_prompt(trace),
        explain_url=reverse("logged_recall", args=[trace.ledger_name, trace.id]),
    )


def _served(trace: Trace, finding: Finding) -> ServedMemory:
    memory = finding.memory
    return ServedMemory(
        memory_id=memory.id,
        content=finding.content,
        subject=memory.subject,
        type=memory.type,
        status=memory.status,
        confidence=memory.confidence,
        activation=finding.tree.value,
        tags=list(memory.tags),
        via=finding.via,
        stale=finding.stale,
        truncated=finding.excerpt is not None,
        span=_span(finding),
        path=list(finding.path),
        user_id=memory.user_id,
        metadata=memory.metadata,
        created_at=memory.created_at,
        replaces=[DatedMemory.of(earlier) for earlier in trace.earlier_values(finding)],
        restated_by=list(finding.restated_by),
        outdated_since=finding.outdated_since,
    )


def _conflict(trace: Trace, first: Finding, second: Finding) -> Conflict:
    conflict, budget = Conflict.between(first.memory, second.memory), trace.request.token_budget
    if budget is not None:
        texts = [(side.memory.content, side.focus) for side in (first, second)]
        tokens = max(budget, SHORTEST_EXCERPT)
        conflict.contents = [text[slice(*excerpt_within(text, focus, tokens))] for text, focus in texts]
    return conflict


def _span(finding: Finding) -> Span | None:
    if finding.span is None:
        return None
    start, end = finding.span
    return Span(text=finding.memory.content[start:end], start=start, end=end)


def _related(finding: Finding) -> RelatedMemory:
    reason = wording.OVERRULED_DRAFT if finding.passed else finding.lacks
    return RelatedMemory(memory_id=finding.memory.id, content=finding.content, reason=reason)


def _provenance(finding: Finding) -> Provenance:
    memory = finding.memory
    return Provenance(
        memory_id=memory.id,
        recalled_because=[finding.reason],
        activation=finding.tree.value,
        components=components(finding.tree),
        source_agent=memory.source_agent,
        session_id=memory.session_id,
        evidence=list(memory.evidence),
    )
