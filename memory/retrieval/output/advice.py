"""What would have to change for a memory to be served."""

from collections.abc import Mapping

from memory.retrieval.finding import Finding, Outcome
from memory.retrieval.settings import RecallSettings
from memory.retrieval.trace import Trace

_BY_OUTCOME = {
    Outcome.SERVED: "Nothing: it was served.",
    Outcome.NO_ROOM: "The caller would have to raise max_memories or token_budget.",
    Outcome.OVERRULED: "An editor would have to verify it and retire its rival, or mark both true.",
    Outcome.DISPUTED: "An editor would have to settle its conflict.",
    Outcome.UPDATED: "An editor would have to reject the update, in the Updates queue.",
    Outcome.RESTATED: "An editor would have to keep the two apart, in the Updates queue.",
    Outcome.OUT_OF_PERIOD: "The question would have to ask about its time, or about none.",
    Outcome.FILTERED: "The caller would have to drop or widen that filter.",
    Outcome.EXPIRED: "An editor would have to clear or extend its valid_until.",
    Outcome.SUPERSEDED: "An editor would have to remove the link that supersedes it.",
    Outcome.ARCHIVED: "An editor would have to verify it again.",
}


def what_would_change(finding: Finding, trace: Trace, settings: Mapping[str, object]) -> list[str]:
    """`settings` are changes that have been tried, and that serve it."""
    advice = [_BY_OUTCOME[finding.outcome]] if finding.outcome in _BY_OUTCOME else []
    if finding.served:
        return advice
    failed = {check.key: check for check in finding.checks if not check.passed}
    if settings:
        advice.append(f"It is served with {' and '.join(map(_setting, settings.items()))}.")
    elif finding.outcome == Outcome.OUTSCORED and trace.verdict == "disputed":
        return ["An editor would have to settle the dispute over the better match."]
    if failed.keys() == {"min_top_score"} and finding.relevance.value >= failed["min_top_score"].threshold:
        advice.append("It is trusted too little. Verifying it with a higher confidence would lift that.")
    elif not settings and (not advice or failed.keys() - {"live", "filters", "candidate", "period"}):
        advice.append(f"It would {'also ' * bool(advice)}have to be reworded to say what the question asks.")
    return advice


def _setting(change: tuple[str, object]) -> str:
    title = f"“{RecallSettings.model_fields[change[0]].title}”"
    return f"{title} on" if change[1] is True else f"{title} at {change[1]:g}"
