"""Semantic relevance: the fitted probability that a memory answers."""

from collections.abc import Sequence

from memory.retrieval.assessment import Assessment, Check
from memory.retrieval.index import Entry
from memory.retrieval.inquiry import Inquiry
from memory.retrieval.semantic.lacking import what_it_lacks
from memory.retrieval.semantic.meaning import Meaning
from memory.retrieval.semantic.signals import measure_signals
from memory.text.passages import Span

# Of memories that fail, those at least this close in meaning are listed as related.
NEAR_COSINE = 0.35


def assess(inquiry: Inquiry, meaning: Meaning, entries: Sequence[Entry]) -> list[Assessment]:
    measured = measure_signals(inquiry, meaning, entries)
    return [_weigh(inquiry, meaning, entry, *one) for entry, one in zip(entries, measured, strict=True)]


def _weigh(
    inquiry: Inquiry, meaning: Meaning, entry: Entry, signals: dict[str, float], span: Span
) -> Assessment:
    relevance = meaning.models.gate.probability(signals)
    check = Check.at_least("min_answer_probability", relevance.value, inquiry.settings.min_answer_probability)
    if check.passed:
        reason = f"It answers with probability {check.value:.2f} and passed the gate."
        return Assessment(relevance, (check,), reason, lacks="", near=True, span=span)

    lacks = what_it_lacks(inquiry.question, entry)
    odds = f"answers with probability {check.value:.2f} where the gate needs {check.threshold:.2f}"
    reason = f"It {lacks}, and {odds}."
    return Assessment(relevance, (check,), reason, lacks, near=signals["cosine"] >= NEAR_COSINE)
