"""Mends a typo in a question, when one slip of the fingers turns it into a word that the ledger has."""

from collections.abc import Callable, Container, Iterator
from string import ascii_lowercase

from memory.text.terms import Word, read_words, terms_of

SHORTEST, LONGEST = 4, 20


def correct_spelling(
    text: str,
    in_ledger: Callable[[str], bool],
    most_in_one_memory: Callable[[frozenset[str]], int],
    dictionary: Container[str],
) -> str:
    for word in reversed(list(read_words(text, "english"))):
        written = word.text.lower()
        doubtful = written.isascii() and written.isalpha() and SHORTEST <= len(written) <= LONGEST
        if not doubtful or written in dictionary or all(map(in_ledger, word.terms)):
            continue
        mended = [
            text[: word.start]
            + (variant.capitalize() if word.text[0].isupper() else variant)
            + text[word.end :]
            for variant in dict.fromkeys(_slips(word))
            # Stemming is slow, so only what may be a word gets that far.
            if variant in dictionary or variant.removesuffix("s") in dictionary or in_ledger(variant)
            if any(map(in_ledger, terms_of(variant, "english")))
        ]
        if len(mended) == 1:
            [text] = mended
        elif mended:
            # The other words say whether "potery" is poetry or pottery. Each costs a pass over the ledger.
            text = max(mended, key=lambda one: most_in_one_memory(terms_of(one, "english")))
    return text


def _slips(word: Word) -> Iterator[str]:
    """The likeliest first."""
    written = word.text.lower()
    cuts = [(written[:place], written[place:]) for place in range(len(written) + 1)]
    yield from (head + tail[1] + tail[0] + tail[2:] for head, tail in cuts if len(tail) > 1)
    # Daria is one letter from Dario, and someone else. So is many a short word from another.
    if word.text[0].isupper() or len(written) == SHORTEST:
        return
    yield from (head + letter + tail for head, tail in cuts[1:] for letter in ascii_lowercase)
    yield from (head + tail[1:] for head, tail in cuts[1:-1])
    yield from (head + letter + tail[1:] for head, tail in cuts[1:-1] for letter in ascii_lowercase)
