"""Plain words and highlights for what a recall found."""

from dataclasses import dataclass

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from memory.records import MemoryRecord
from memory.retrieval import (
    Finding,
    Trace,
    check_label,
    components,
    days_of,
    kind_label,
    mode_reason,
    operation_label,
    outcome_label,
    signal_label,
)
from memory.text import read_words

register = template.Library()
for label in (outcome_label, check_label, operation_label, kind_label, mode_reason, days_of):
    register.filter(label)

TERMS_CHARTED = 12
# So that a chart of nothing but small shares does not draw them large.
SMALLEST_SCALE = 0.5


@register.filter
def earlier_values(finding: Finding, trace: Trace) -> list[MemoryRecord]:
    return trace.earlier_values(finding)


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
        values = [(signal_label(node), node.value) for node in terms]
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
