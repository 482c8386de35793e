"""Says "about 'staging', not 'production'" of the nearest miss. It runs a model, so only abstentions pay."""

from dataclasses import replace
from itertools import pairwise

from memory.encoders.embedder import Embedder
from memory.metrics import stage
from memory.retrieval.finding import Finding, Outcome
from memory.retrieval.index import Entry
from memory.retrieval.inquiry import Inquiry
from memory.retrieval.question import Question
from memory.retrieval.verdict import near_misses
from memory.text.terms import Word, read_words

# Words at least this close are taken for alternatives, like sister and brother.
COUNTERPART_COSINE = 0.55
MAX_WORDS_COMPARED = 24


@stage("contrasts")
def name_contrasts(inquiry: Inquiry, findings: list[Finding]) -> list[Finding]:
    if inquiry.meaning is None or any(finding.served for finding in findings):
        return findings
    sharper = {}
    for finding in near_misses(findings)[:1]:
        doubted = finding.outcome == Outcome.FAILED_GATE and finding.relevance.op == "logistic"
        if doubted and not finding.checks[0].passed:
            entry = inquiry.view.index.entry(finding.memory.id)
            if contrast := _contrast(inquiry.question, entry, inquiry.meaning.models.embedder):
                reason = finding.reason.replace(finding.lacks, contrast, 1)
                sharper[finding.memory.id] = replace(finding, lacks=contrast, reason=reason)
    return [sharper.get(finding.memory.id, finding) for finding in findings]


def _contrast(question: Question, entry: Entry, embedder: Embedder) -> str | None:
    asked = _words(question.text)
    stored = _words(f"{entry.memory.subject}\n{entry.memory.content}")
    wanted = [word for term, word in asked.items() if term not in entry.terms]
    offered = [word for term, word in stored.items() if term not in question.weights][:MAX_WORDS_COMPARED]
    # With much missing, no single contrast is the reason.
    if not offered or not 0 < len(wanted) <= len(asked) / 2:
        return None
    # Two words that qualify the same next word are alternatives, however unlike they are.
    qualifiers = {following: word for word, following in _with_next(stored) if word in offered}
    for word, following in _with_next(asked):
        if word in wanted and following in qualifiers:
            return _phrase(qualifiers[following], word)
    vectors = embedder.embed([word.text for word in wanted + offered])
    cosines = vectors[: len(wanted)] @ vectors[len(wanted) :].T
    row, column = divmod(int(cosines.argmax()), len(offered))
    if cosines[row, column] < COUNTERPART_COSINE:
        return None
    return _phrase(offered[column], wanted[row])


def _phrase(offered: Word, wanted: Word) -> str:
    return f"is about '{offered.text}', not '{wanted.text}'"


def _with_next(words: dict[str, Word]) -> list[tuple[Word, str]]:
    """Each word with the term that directly follows it."""
    return [(word, after.terms[0]) for word, after in pairwise(words.values()) if after.start == word.end + 1]


def _words(text: str) -> dict[str, Word]:
    return {word.terms[0]: word for word in read_words(text, "english") if word.terms}
