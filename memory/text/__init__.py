"""Turning text into the terms that recall matches."""

from memory.text.foreign import is_foreign
from memory.text.languages import LANGUAGES
from memory.text.passages import (
    SEARCHED_WHOLE,
    Span,
    extract_request,
    is_read_whole,
    searched_spans,
    sentences,
    window_around,
)
from memory.text.questions import only_asks, taken_for_granted
from memory.text.small_talk import is_small_talk
from memory.text.specifics import unsupported_specifics
from memory.text.spelling import correct_spelling
from memory.text.terms import (
    Word,
    characters_of_unspaced,
    count_unspaced,
    count_words,
    fold,
    read_words,
    squash,
    terms_of,
    whole_words,
)

__all__ = [
    "LANGUAGES",
    "SEARCHED_WHOLE",
    "Span",
    "Word",
    "characters_of_unspaced",
    "correct_spelling",
    "count_unspaced",
    "count_words",
    "extract_request",
    "fold",
    "is_foreign",
    "is_read_whole",
    "is_small_talk",
    "only_asks",
    "read_words",
    "searched_spans",
    "sentences",
    "squash",
    "taken_for_granted",
    "terms_of",
    "unsupported_specifics",
    "whole_words",
    "window_around",
]
