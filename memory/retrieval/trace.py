from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from uuid import UUID

from memory.records import MemoryRecord
from memory.relevance import MAX_CANDIDATES, Mode, Question, band_in
from memory.retrieval.finding import MAX_CONFLICTS, Finding, Outcome
from memory.retrieval.request import RecallRequest
from memory.retrieval.settings import RecallSettings


class Verdict(StrEnum):
    ANSWERED = "answered"
    DISPUTED = "disputed"
    RELATED = "related"
    NOTHING = "nothing"


@dataclass(frozen=True)
class Trace:
    """All that happened in one recall. The log stores it, and the reply is a summary of it."""

    id: UUID
    ledger_name: str
    asked_by: str
    clock: datetime
    request: RecallRequest
    settings: RecallSettings
    gate_version: str
    question: Question
    findings: list[Finding]
    verdict: Verdict
    abstention_reason: str | None
    # The ids of the likeliest candidates that the reader was not asked about.
    unread: tuple[str, ...]
    warnings: tuple[str, ...] = ()

    @property
    def served(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.served]

    @property
    def mode(self) -> Mode:
        return self.question.choice.mode

    @property
    def band(self) -> float:
        return band_in(self.mode, self.settings.band)

    @property
    def more(self) -> bool:
        """Whether more memories passed than were served, or may pass beyond those that a recall scores."""
        matches = [finding for finding in self.findings if finding.via == "match"]
        left_out = any(finding.outcome in (Outcome.NO_ROOM, Outcome.OUTSCORED) for finding in matches)
        return bool(self.served) and (left_out or sum(one.passed for one in matches) >= MAX_CANDIDATES)

    @property
    def request_at_its_time(self) -> RecallRequest:
        """For asking it again later, when "yesterday" would be another day."""
        request = self.request
        return request.model_copy(update={"asked_at": request.asked_at or request.as_of or self.clock})

    def earlier_values(self, finding: Finding) -> list[MemoryRecord]:
        """One that has since been forgotten is left out."""
        return [earlier.memory for earlier in map(self.finding_of, finding.replaces) if earlier]

    def finding_of(self, memory_id: str) -> Finding | None:
        return next((finding for finding in self.findings if finding.memory.id == memory_id), None)

    def listed_conflicts(self) -> list[tuple[Finding, Finding]]:
        """As many as a reply or a page shows."""
        return self.conflicts()[: max(MAX_CONFLICTS, sum(bool(one.rivals) for one in self.served))]

    def conflicts(self) -> list[tuple[Finding, Finding]]:
        """Each pair once, and first one for each served memory that has any.

        A side that has since been forgotten takes its pairs with it.
        """
        by_id = {finding.memory.id: finding for finding in self.findings}
        ranked = [
            (not (finding.served and place == 0), finding, rival)
            for finding in self.findings
            for place, rival in enumerate(filter(None, map(by_id.get, finding.rivals)))
        ]
        pairs: dict[frozenset[str], tuple[Finding, Finding]] = {}
        for _, finding, rival in sorted(ranked, key=lambda one: one[0]):
            pairs.setdefault(frozenset([finding.memory.id, rival.memory.id]), (finding, rival))
        return list(pairs.values())
