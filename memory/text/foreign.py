"""Whether a text is in a language other than English, which the English models cannot read."""

from collections.abc import Container

import regex

from memory.text.languages import GRAMMARS
from memory.text.terms import fold

_WORD = regex.compile(r"(?<![\w./:@-])\p{L}+(?![\w/@-]|[.:]\w)")
_LETTER = regex.compile(r"\p{L}")
_OTHER_SCRIPT = regex.compile(r"[\p{L}--\p{Latin}]", regex.V1)
_ENGLISH = GRAMMARS["english"].function_words
_ELSEWHERE = [grammar.function_words for name, grammar in GRAMMARS.items() if name != "english"]
_ONLY_ENGLISH = _ENGLISH.difference(*_ELSEWHERE)
_OTHERS = [words - _ENGLISH for words in _ELSEWHERE]


def is_foreign(text: str, dictionary: Container[str]) -> bool:
    """English full of names and jargon must not count, so each test wants more than one odd word."""
    if 4 * len(_OTHER_SCRIPT.findall(text)) > len(_LETTER.findall(text)):
        return True
    written = _WORD.findall(text)
    # A capital within a sentence marks a name, as in Los Angeles.
    words = [fold(word) for word in written[:1] + [word for word in written[1:] if word.islower()]]
    english = sum(word in _ONLY_ENGLISH for word in words)
    foreign = max(sum(word in others and len(word) > 1 for word in words) for others in _OTHERS)
    plain = [word for word in written if word.islower() and len(word) > 2]
    unknown = [word for word in plain if not _is_english(fold(word), dictionary)]
    if foreign - english >= (2 if unknown else 3):
        return True
    telling = foreign > 0 or len(unknown) > 3 or not "".join(unknown).isascii()
    return telling and len(unknown) > max(3 * english, len(plain) / 2)


def _is_english(word: str, dictionary: Container[str]) -> bool:
    return word in dictionary or word.removesuffix("s") in dictionary
