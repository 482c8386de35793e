"""What a recall makes of one memory. The stages refine it; the reply, the log and the page read it."""

from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from typing import Literal

from memory.records import LinkKind, MemoryRecord
from memory.relevance import Check
from memory.score import Score

MAX_RELATED = 3
# Of one memory, so many rivals are scored and named. A reply lists as many conflicts.
MAX_CONFLICTS = 10


class Outcome(StrEnum):
    SERVED = "served"
    NO_ROOM = "no_room"
    OUTSCORED = "outscored"
    OVERRULED = "overruled"
    DISPUTED = "disputed"
    UPDATED = "updated"
    RESTATED = "restated"
    OUT_OF_PERIOD = "out_of_period"
    FAILED_GATE = "failed_gate"
    NOT_A_CANDIDATE = "not_a_candidate"
    FILTERED = "filtered"
    EXPIRED = "expired"
    SUPERSEDED = "superseded"
    ARCHIVED = "archived"


Via = Literal["match", "graph", "working_set"]


@dataclass(frozen=True, slots=True)
class Step:
    source: str
    kind: LinkKind
    target: str


@dataclass(frozen=True, slots=True)
class Finding:
    memory: MemoryRecord
    relevance: Score
    checks: tuple[Check, ...]
    tree: Score
    # SERVED until a stage rules the memory out.
    outcome: Outcome
    reason: str
    lacks: str
    near: bool
    # Where in the content the answer is, if the reader was asked and the memory passed.
    span: tuple[int, int] | None
    stale: bool
    # The part to keep if the memory must be cut. Background has one too, though it has no answer.
    focus: tuple[int, int] | None = None
    via: Via = "match"
    rivals: tuple[str, ...] = ()
    # How many rivals it has beyond those that are named.
    more_rivals: int = 0
    path: tuple[Step, ...] = ()
    # The ids of the earlier values that it brings up to date, the latest first, and of those folded into it.
    replaces: tuple[str, ...] = ()
    restated_by: tuple[str, ...] = ()
    # When it was updated, if it is served all the same because the recall asks about its time.
    outdated_since: datetime | None = None
    # The part of the content that was served, when the budget allowed no more.
    excerpt: tuple[int, int] | None = None

    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.checks)

    @property
    def served(self) -> bool:
        return self.outcome == Outcome.SERVED

    @property
    def content(self) -> str:
        return self.memory.content[slice(*self.excerpt)] if self.excerpt else self.memory.content

    def with_outcome(self, outcome: Outcome, reason: str) -> "Finding":
        return replace(self, outcome=outcome, reason=reason)


def near_misses(findings: list[Finding]) -> list[Finding]:
    near = [
        finding
        for finding in findings
        if finding.outcome in (Outcome.FAILED_GATE, Outcome.OVERRULED, Outcome.OUT_OF_PERIOD) and finding.near
    ]
    return sorted(near, key=lambda finding: -finding.relevance.value)[:MAX_RELATED]
