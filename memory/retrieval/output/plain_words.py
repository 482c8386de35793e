"""A finding and its signals in words that need no knowledge of the scores."""

from memory.retrieval.finding import Finding, Outcome
from memory.retrieval.trace import Trace
from memory.score import Score

# For each signal: when it speaks for the memory, when it speaks against it, and what was measured.
_SIGNALS = {
    "reader": (
        "It seems to hold the answer",
        "It does not seem to hold the answer",
        "The reader, a small model, read the question and the memory together.",
    ),
    "bears": (
        "It seems to matter for this",
        "It does not seem to matter for this",
        "The reader, a small model, read the request and the memory together.",
    ),
    "published": (
        "A search engine would rank it high",
        "A search engine would rank it low",
        "The reader's score for ordinary search.",
    ),
    "cosine": ("Close in meaning", "Far in meaning", "How alike the two texts are, whatever their words."),
    "alike": (
        "Few other memories are on this topic",
        "Many other memories are on this topic",
        "Among many look-alikes, one may seem to answer by chance.",
    ),
    "elsewhere": (
        "It has the words that the ledger knows",
        "Other memories have words that it lacks",
        "When only other memories have a word, the question may be about something else.",
    ),
    "unknown": (
        "The ledger knows the question's words",
        "The question has words that no memory has",
        "When no memory has a word, the question may be about something that is not stored.",
    ),
    "crowd": ("", "It could match by chance", "The more memories there are, the likelier that is."),
}


def plain_reason(finding: Finding, trace: Trace) -> str:
    """One sentence. The finding's own reason is used where it has no figures."""
    fits = "answers the question" if trace.question.choice.kind.seeks_an_answer else "bears on the request"
    if finding.served and finding.via == "match" and finding.passed:
        is_lexical = any(check.key == "min_top_query_alignment" for check in finding.checks)
        return "It has enough of the question's words." if is_lexical else f"It {fits}."
    if finding.outcome == Outcome.FAILED_GATE and finding.lacks:
        return f"It {finding.lacks}."
    return {
        Outcome.OUTSCORED: "It passed, but another memory fits much better." if trace.served else "",
        Outcome.UPDATED: "A later memory seems to update it, so it is given only as what held before.",
        Outcome.RESTATED: "Another memory says the same, and is served for both.",
    }.get(finding.outcome) or finding.reason


def signal_words(score: Score) -> tuple[str, str]:
    """What the signal says of this memory, and what it measures."""
    # A recall that an earlier release logged may have signals that are no longer used.
    favouring, opposing, meaning = _SIGNALS.get(
        score.key.removeprefix("signal:"), (score.label, score.label, "")
    )
    return favouring if score.value > 0 else opposing, meaning
