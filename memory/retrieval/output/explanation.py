from pydantic import BaseModel

from memory.relevance import Check
from memory.retrieval.finding import Finding, Outcome, Step
from memory.score import Score


class Explanation(BaseModel):
    memory_id: str
    passed: bool
    outcome: Outcome
    reason: str
    checks: list[Check]
    tree: Score
    path: list[Step]
    # The recall's clock, or "now" for a memory that it did not score.
    as_of: str


def explanation_of(finding: Finding, as_of: str) -> Explanation:
    return Explanation(
        memory_id=finding.memory.id,
        passed=finding.passed,
        outcome=finding.outcome,
        reason=finding.reason,
        checks=list(finding.checks),
        tree=finding.tree,
        path=list(finding.path),
        as_of=as_of,
    )
