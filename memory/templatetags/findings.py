"""Plain words and highlights for what a recall found."""

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from memory.retrieval.assessment import Check
from memory.retrieval.finding import Finding, Outcome
from memory.retrieval.rank import components
from memory.retrieval.score import Score
from memory.retrieval.trace import Trace
from memory.text.terms import read_words

register = template.Library()

_OUTCOMES = {
    Outcome.SERVED: "Served",
    Outcome.NO_ROOM: "No room",
    Outcome.OUTSCORED: "Outscored",
    Outcome.OVERRULED: "Overruled",
    Outcome.DISPUTED: "In dispute",
    Outcome.FAILED_GATE: "Failed the gate",
    Outcome.NOT_A_CANDIDATE: "Not a candidate",
    Outcome.FILTERED: "Filtered out",
    Outcome.EXPIRED: "Expired",
    Outcome.SUPERSEDED: "Superseded",
    Outcome.ARCHIVED: "Archived",
}
_CHECKS = {
    "live": "Live",
    "filters": "Within the filters",
    "shared_terms": "Shared terms",
    "min_top_query_alignment": "Relevance",
    "min_answer_probability": "Probability that it answers",
    "min_known_share": "Question known to the ledger",
    "min_top_score": "Relevance × provenance",
}
_OPERATIONS = {"max": "larger of", "min": "smaller of", "value": ""}


@register.filter
def outcome_label(finding: Finding) -> str:
    return "Served by link" if finding.served and finding.via == "graph" else _OUTCOMES[finding.outcome]


@register.filter
def check_label(check: Check) -> str:
    return _CHECKS[check.key]


@register.filter
def operation_label(score: Score) -> str:
    return _OPERATIONS.get(score.op, f"{score.op} of")


@register.filter
def bars(finding: Finding) -> list[tuple[str, float]]:
    factors = components(finding.tree)
    return [(name, factors[name]) for name in ("relevance", "provenance", "recency") if name in factors]


@register.filter
def highlight_content(finding: Finding, trace: Trace) -> SafeString:
    content = finding.memory.content
    if finding.span is None:
        return highlight(content, trace)
    start, end = finding.span
    parts = (highlight(part, trace) for part in (content[:start], content[start:end], content[end:]))
    return format_html('{}<strong class="answer" title="The words that answer">{}</strong>{}', *parts)


@register.filter
def highlight(text: str, trace: Trace) -> SafeString:
    asked = trace.question.weights
    pieces, position = [], 0
    for word in read_words(text, trace.settings.language):
        # Bigrams overlap, so a word may start inside the one before it.
        start = max(word.start, position)
        if start < word.end and any(term in asked for term in word.terms):
            pieces.append((text[position:start], text[start : word.end]))
            position = word.end
    return format_html("{}{}", format_html_join("", "{}<mark>{}</mark>", pieces), text[position:])
