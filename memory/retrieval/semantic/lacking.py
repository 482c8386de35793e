"""Plain words for what a memory lacks. They describe the gate's verdict, and play no part in it."""

import regex

from memory.retrieval.index import Entry
from memory.retrieval.lexical import unmentioned
from memory.retrieval.question import Question

_ASKED_NOUN = regex.compile(
    r"(?i)\b(?:which|what) (?!kind\b|sort\b|type\b)(\w+) (?:does|do|did|is|are|was|were)\b"
)
_NOT_GIVEN = {
    regex.compile(r"(?i)\bwho(?:se|m)?\b"): "does not say who",
    regex.compile(r"(?i)\b(?:when|what time)\b"): "does not say when",
    regex.compile(r"(?i)\bwhere\b"): "does not say where",
    regex.compile(r"(?i)\bwhy\b"): "does not say why",
    regex.compile(r"(?i)\bhow (?:much|many|long|old|often|far)\b"): "does not give that figure",
}


def what_it_lacks(question: Question, entry: Entry) -> str:
    missing = {term.word.lower() for term in question.terms if term.stem not in entry.terms}
    if (noun := _ASKED_NOUN.search(question.text)) and missing == {noun[1].lower()}:
        return f"names no {noun[1].lower()}"
    if missing:
        return unmentioned(question, entry)
    not_given = (phrase for asks, phrase in _NOT_GIVEN.items() if asks.search(question.text))
    return next(not_given, "has the question's words but not its answer")
