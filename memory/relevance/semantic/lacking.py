"""What a memory that failed the semantic gate lacks of the question."""

from itertools import pairwise

import regex

from memory.encoders import Embedder
from memory.index import Entry
from memory.relevance.lexical import unmentioned
from memory.relevance.question import Question
from memory.relevance.scorer import Lack, LackKind
from memory.text import Word, count_unspaced, read_words

# Words at least this close are taken for alternatives, like sister and brother.
COUNTERPART_COSINE = 0.55
MAX_WORDS_COMPARED = 24
_ASKED_NOUN = regex.compile(
    r"(?i)\b(?:which|what) (?!kind\b|sort\b|type\b)(\w+) (?:does|do|did|is|are|was|were)\b"
)
_ASKS_FOR: dict[regex.Pattern[str], LackKind] = {
    regex.compile(r"(?i)\bwho(?:se|m)?\b"): "who",
    regex.compile(r"(?i)\b(?:when|what time)\b"): "when",
    regex.compile(r"(?i)\bwhere\b"): "where",
    regex.compile(r"(?i)\bwhy\b"): "why",
    regex.compile(r"(?i)\bhow (?:much|many|long|old|often|far)\b"): "figure",
}


def find_lack(question: Question, entry: Entry) -> Lack:
    missing = {term.word.lower() for term in question.terms if term.stem not in entry.terms}
    if (noun := _ASKED_NOUN.search(question.text)) and missing == {noun[1].lower()}:
        return Lack("noun", (noun[1].lower(),))
    asked_for = (Lack(kind) for asks, kind in _ASKS_FOR.items() if asks.search(question.text))
    return unmentioned(question, entry) or next(asked_for, Lack("answer"))


def find_contrast(question: Question, entry: Entry, embedder: Embedder) -> Lack | None:
    asked = _words(question.text, entry.language)
    stored = _words(f"{entry.memory.subject}\n{entry.memory.content}", entry.language)
    wanted = [word for term, word in asked.items() if term not in entry.terms]
    offered = [word for term, word in stored.items() if term not in question.weights][:MAX_WORDS_COMPARED]
    # With much missing, no single contrast is the reason.
    if not offered or not 0 < len(wanted) <= len(asked) / 2:
        return None
    # Two words that qualify the same next word are alternatives, however unlike they are.
    qualifiers = {following: word for word, following in _with_next(stored) if word in offered}
    for word, following in _with_next(asked):
        if word in wanted and following in qualifiers:
            return _contrast(qualifiers[following], word)
    vectors = embedder.embed([word.text for word in wanted + offered])
    cosines = vectors[: len(wanted)] @ vectors[len(wanted) :].T
    row, column = divmod(int(cosines.argmax()), len(offered))
    if cosines[row, column] < COUNTERPART_COSINE:
        return None
    return _contrast(offered[column], wanted[row])


def _contrast(offered: Word, wanted: Word) -> Lack:
    return Lack("contrast", (offered.text, wanted.text))


def _with_next(words: dict[str, Word]) -> list[tuple[Word, str]]:
    """Each word with the term that directly follows it."""
    return [(word, after.terms[0]) for word, after in pairwise(words.values()) if after.start == word.end + 1]


def _words(text: str, language: str) -> dict[str, Word]:
    """A bigram of an unspaced script is no word, and would make no sense as a contrast."""
    words = (word for word in read_words(text, language) if not count_unspaced(word.text))
    return {word.terms[0]: word for word in words if word.terms}
