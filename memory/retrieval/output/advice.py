"""What would have to change for a memory to be served."""

import math

from memory.relevance import Check
from memory.retrieval.finding import Finding, Outcome
from memory.retrieval.trace import Trace

_SETTINGS = {
    "min_answer_probability": "the semantic threshold",
    "min_context_relevance": "the context threshold",
    "min_top_query_alignment": "the lexical threshold",
    "min_known_share": "the ledger's least known share",
}
_BY_OUTCOME = {
    Outcome.SERVED: "Nothing: it was served.",
    Outcome.NO_ROOM: "The caller would have to raise max_memories or token_budget.",
    Outcome.OVERRULED: "An editor would have to verify it and retire its rival, or mark both true.",
    Outcome.DISPUTED: "An editor would have to settle its conflict.",
    Outcome.UPDATED: "An editor would have to reject the update, in the Updates queue.",
    Outcome.RESTATED: "An editor would have to keep the two apart, in the Updates queue.",
    Outcome.OUT_OF_PERIOD: "The question would have to ask about its time, or about none.",
    Outcome.NOT_A_CANDIDATE: "Give it a subject or words nearer the question's, so that it is looked at.",
    Outcome.FILTERED: "The caller would have to drop or widen that filter.",
    Outcome.EXPIRED: "An editor would have to clear or extend its valid_until.",
    Outcome.SUPERSEDED: "An editor would have to remove the link that supersedes it.",
    Outcome.ARCHIVED: "An editor would have to verify it again.",
}


def what_would_change(finding: Finding, trace: Trace) -> list[str]:
    """Its first obstacle, then any check of the gate that it would still fail."""
    if finding.served:
        return [_BY_OUTCOME[Outcome.SERVED]]
    advice = [_BY_OUTCOME[finding.outcome]] if finding.outcome in _BY_OUTCOME else []
    if finding.outcome == Outcome.OUTSCORED:
        advice.append(_to_catch_up(finding, trace))
    failed = (_to_pass(check, finding) for check in finding.checks if not check.passed)
    return advice + list(dict.fromkeys(filter(None, failed)))


def _to_catch_up(finding: Finding, trace: Trace) -> str:
    if not trace.served:
        return "An editor would have to settle the dispute over the better match."
    gap = max(served.relevance.value for served in trace.served) - finding.relevance.value
    return (
        f"It would be kept with the {trace.settings.profile} band at {math.ceil(gap * 100) / 100:g} or more."
    )


def _to_pass(check: Check, finding: Finding) -> str | None:
    if check.key in ("live", "filters", "candidate", "period"):
        return None
    if check.key == "min_top_score" and finding.relevance.value >= check.threshold:
        return "Verifying it, or raising its confidence, would lift relevance × provenance."
    enough = math.floor(check.value * 100) / 100
    if check.key in ("shared_terms", "min_top_score") or enough == 0:
        return "It would have to be reworded to say what the question asks."
    return f"It would pass that check with {_SETTINGS[check.key]} at {enough:g} or less."
