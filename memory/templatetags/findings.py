"""Plain words and highlights for what a recall found."""

from dataclasses import dataclass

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

TERMS_CHARTED = 12
# So that a chart of nothing but small shares does not draw them large.
SMALLEST_SCALE = 0.5

_SERVED = {"match": "Served", "graph": "Served by link", "working_set": "From the working set"}
_OUTCOMES = {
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
    "candidate": "Among the candidates",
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
    return _SERVED[finding.via] if finding.served else _OUTCOMES[finding.outcome]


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


@dataclass(frozen=True)
class Share:
    """One bar of the chart of signals, in hundredths of its width. The axis is at 50."""

    label: str
    value: float
    left: float
    width: float


@register.filter
def shares(finding: Finding) -> list[Share]:
    """What each signal added to the log-odds or, where terms decided, each term to the share covered."""
    nodes = {node.key: node for node in finding.relevance.walk()}
    if "asked" in nodes:
        matched = {term.key for term in nodes["matched"].children}
        values = [
            (term.label, term.value / nodes["asked"].value * (1 if term.key in matched else -1))
            for term in nodes["asked"].children[:TERMS_CHARTED]
        ]
    else:
        terms = [node for key, node in nodes.items() if key == "intercept" or key.startswith("signal:")]
        # The measured value after the colon is left to the tree.
        values = [(node.label.partition(":")[0].removesuffix(" by"), node.value) for node in terms]
    scale = 50 / max([SMALLEST_SCALE, *(abs(value) for _, value in values)])
    return [Share(label, value, 50 + min(value, 0) * scale, abs(value) * scale) for label, value in values]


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
