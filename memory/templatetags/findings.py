"""Plain words and highlights for what a recall found."""

from collections import defaultdict
from dataclasses import dataclass

import regex
from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from memory.records import MemoryRecord
from memory.relevance import Check
from memory.retrieval import (
    Finding,
    Trace,
    check_label,
    components,
    days_of,
    digits_apart,
    kind_label,
    mode_reason,
    operation_label,
    outcome_label,
    plain_reason,
    signal_words,
)
from memory.text import read_words

register = template.Library()
for label in (outcome_label, check_label, operation_label, kind_label, mode_reason, days_of, plain_reason):
    register.filter(label)

TERMS_CHARTED = 12
# So that a chart of nothing but small shares does not draw them large.
SMALLEST_SCALE = 0.5
# A signal that moved the log-odds by less had no say.
NEGLIGIBLE = 0.05
_RIGHT_TO_LEFT = regex.compile(
    r"([\p{bc=R}\p{bc=AL}][\p{bc=R}\p{bc=AL}\p{M}]*(?: [\p{bc=R}\p{bc=AL}\p{M}]+)*)"
)


@register.filter
def isolate(sentence: str) -> SafeString:
    """Otherwise a list of right-to-left words in an English sentence would run together, commas and all."""
    parts = _RIGHT_TO_LEFT.split(sentence)
    marked = format_html_join("", "{}<bdi>{}</bdi>", zip(parts[::2], parts[1::2], strict=False))
    return format_html("{}{}", marked, parts[-1])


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
    meaning: str
    value: float
    left: float
    width: float


@register.filter
def typed_words(trace: Trace) -> list[tuple[str, float, bool]]:
    """Each with its weight, and whether no memory has it. One word may give several terms."""
    terms = defaultdict(list)
    for term in trace.question.terms:
        terms[term.word].append(term)
    return [
        (word, sum(one.weight for one in own), all(one.unseen for one in own)) for word, own in terms.items()
    ]


@register.filter
def digits(check: Check) -> int:
    """For `floatformat`, where a negative number drops the decimals of a whole one."""
    return -digits_apart(check.value, check.threshold)


@register.filter
def shares(finding: Finding, trace: Trace) -> list[Share]:
    """What each signal added to the log-odds or, where terms decided, each word to the share covered."""
    nodes = {node.key: node for node in finding.relevance.walk()}
    if "asked" in nodes:
        matched, asked = {term.key for term in nodes["matched"].children}, nodes["asked"]
        words = {f"term:{term.stem}": term.word for term in trace.question.terms}
        by_label = defaultdict[str, float](float)
        for term in asked.children[:TERMS_CHARTED]:
            verb, sign = ("Has", 1) if term.key in matched else ("Lacks", -1)
            by_label[f"{verb} “{words.get(term.key, term.label)}”"] += sign * term.value / asked.value
        values = [(label, "", value) for label, value in by_label.items()]
    else:
        signals = [node for key, node in nodes.items() if key.startswith("signal:")]
        values = [(*signal_words(node), node.value) for node in signals if abs(node.value) >= NEGLIGIBLE]
    scale = 50 / max([SMALLEST_SCALE, *(abs(value) for _, _, value in values)])
    return [
        Share(label, meaning, value, 50 + min(value, 0) * scale, abs(value) * scale)
        for label, meaning, value in values
    ]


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
