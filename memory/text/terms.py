"""Terms are the stems of content words, identifiers whole and by part, and bigrams of unspaced scripts."""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import regex
import snowballstemmer

from memory.text.irregular import BASE_FORMS
from memory.text.languages import MULTILINGUAL, grammar_of

LONGEST_WORD = 40
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTERS = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[\p{{Variation_Selector}}{_UNSPACED}]]"
_TOKEN = regex.compile(
    rf"(?P<unspaced>[{_UNSPACED}]+)"
    rf"|(?P<word>{_LETTERS}+(?:[-_.:/@]+{_LETTERS}+)*(?:(?<=\p{{L}})(?:\+\+|#)(?!\w))?)"
    r"(?:['’](?i:s|t|d|m|ll|re|ve)\b)?",
    regex.V1,
)
_UNSPACED_CHARACTER = regex.compile(rf"[{_UNSPACED}]")
# A word of a spaced script, or else one character with its marks.
_UNBROKEN = regex.compile(rf"{_LETTERS}+|\X", regex.V1)
_CLUSTER = regex.compile(r"\X")
# From loose to tight, so that 127.0.0.1:8080 yields 127.0.0.1 before it yields 127.
_JOINTS = [regex.compile(joint) for joint in (r"[:/@]+", r"[-_]+", r"\.+")]
_ACCENTS = regex.compile(r"(?<=[\p{Latin}\p{Greek}])\p{M}+")
_STROKES = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_NEGATING_FORM = regex.compile(r"(?i)\w+n['’]t\b")
# Words that only frame what is said: "remind me", "what do you know about", "no longer".
_FRAMING_FORM = regex.compile(
    r"(?i)(?:tell|remind|show|give) (?:me|us)\b|(?<=\b(?:you|do we|do I) )(?:know|remember|recall)\b"
    r"|(?<=\b(?:no|any) )longer\b"
)
# English function words that are names when written so, unless they open a question ("Will the…").
_NAME_IN_DISGUISE = regex.compile(
    r"(?:US|IT|WHO|CAN)\b(?!\W+\p{Lu}{2,}\b)"
    r"|(?:May|Will)\b(?! (?:I|you|he|she|it|we|they|the|an?|my|our|this|that|there)\b)"
)
# The first words of those two. Trying the patterns on every word took half the time of reading a text.
_DEPEND_ON_CONTEXT = {
    *("tell", "remind", "show", "give", "know", "remember", "recall", "longer"),
    *("us", "it", "who", "can", "may", "will"),
}


class Word(NamedTuple):
    text: str
    start: int
    # Empty for a function word. For an identifier, the whole comes first and then its parts.
    terms: tuple[str, ...]
    negates: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare).translate(_STROKES)


def squash(text: str) -> str:
    """The form in which texts that differ only by case and spacing are equal."""
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def read_words(text: str, language: str) -> Iterator[Word]:
    if language == MULTILINGUAL:
        language = "english"
    for token in _TOKEN.finditer(text):
        written, start = token["word"], token.start()
        if written is None:
            yield from _bigrams(token[0], start)
            continue
        terms, negates, is_special = _read_word(written, language)
        if (is_special or token[0] != written) and language == "english":
            if _NEGATING_FORM.match(text, start):
                written, terms, negates = token[0], (), True
            elif _FRAMING_FORM.match(text, start):
                terms, negates = (), False
            elif written.isalpha() and _NAME_IN_DISGUISE.match(text, start):
                terms, negates = (fold(written),), False
        yield Word(written, start, terms, negates)


def terms_of(text: str, language: str) -> frozenset[str]:
    return frozenset(term for word in read_words(text, language) for term in word.terms)


def characters_of_unspaced(text: str) -> frozenset[str]:
    """A word of one character, such as 猫, has no bigram to find it by."""
    if text.isascii():
        return frozenset()
    return frozenset("".join(fold(token["unspaced"] or "") for token in _TOKEN.finditer(text)))


def count_unspaced(text: str) -> int:
    return 0 if text.isascii() else len(_UNSPACED_CHARACTER.findall(text))


def count_words(text: str) -> int:
    """Roughly. In an unspaced script, two characters count as one."""
    return max(len(text.split()), count_unspaced(text) // 2)


def whole_words(text: str, span: tuple[int, int]) -> tuple[int, int]:
    """The span, widened so that it cuts no word in two, and no letter from its marks."""
    start, end = span
    for part in _UNBROKEN.finditer(text, max(start - LONGEST_WORD, 0), end + LONGEST_WORD):
        if part.start() < span[1] and part.end() > span[0] and span[0] < span[1]:
            start, end = min(start, part.start()), max(end, part.end())
    return start, end


def _bigrams(run: str, start: int) -> Iterator[Word]:
    folded = fold(run)
    # Folding may join or split characters, so each folded one is traced to where it was written.
    places = [one.span() for one in _CLUSTER.finditer(run) for _ in fold(one[0])]
    for offset in range(max(1, len(folded) - 1)):
        (first, _), (_, last) = (places[min(at, len(places) - 1)] for at in (offset, offset + 1))
        yield Word(run[first:last], start + first, (folded[offset : offset + 2],))


@lru_cache(maxsize=100_000)
def _read_word(written: str, language: str) -> tuple[tuple[str, ...], bool, bool]:
    """Its terms, whether it negates, and whether the words around it could change that."""
    folded = fold(written)
    terms = tuple(dict.fromkeys(_whole_and_parts(folded, language)))
    return terms, folded in grammar_of(language).negations, folded in _DEPEND_ON_CONTEXT


def _whole_and_parts(word: str, language: str) -> Iterator[str]:
    for joint in _JOINTS:
        if len(parts := joint.split(word)) > 1:
            yield word
            for part in parts:
                yield from _whole_and_parts(part, language)
            return
    if word and word not in grammar_of(language).function_words:
        base = BASE_FORMS.get(word, word) if language == "english" else word
        # A stemmer keeps state while it works, so threads cannot share one.
        yield snowballstemmer.stemmer(language).stemWord(base)
