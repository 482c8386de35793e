from pydantic import BaseModel

from memory.dates import Period
from memory.relevance import Check, Mode, Question
from memory.retrieval.finding import Finding, Outcome, Step
from memory.retrieval.output.wording import mode_reason
from memory.score import Score


class Explanation(BaseModel):
    memory_id: str
    passed: bool
    outcome: Outcome
    reason: str
    # The recall's mode, and how it was chosen.
    mode: Mode = Mode.ANSWER
    mode_reason: str = ""
    period: Period | None = None
    checks: list[Check]
    tree: Score
    path: list[Step]
    # The recall's clock, or "now" for a memory that it did not score.
    as_of: str


def explanation_of(finding: Finding, question: Question, as_of: str) -> Explanation:
    return Explanation(
        memory_id=finding.memory.id,
        passed=finding.passed,
        outcome=finding.outcome,
        reason=finding.reason,
        mode=question.choice.mode,
        mode_reason=mode_reason(question.choice),
        period=question.time.period,
        checks=list(finding.checks),
        tree=finding.tree,
        path=list(finding.path),
        as_of=as_of,
    )
