"""Whether a chat message only asks. Such a message matches its own question well, and answers nothing."""

import regex

from memory.text.passages import QUESTION_MARKS, sentences
from memory.text.small_talk import is_small_talk

_AUXILIARY = r"(?:do|does|did|is|are|am|was|were|have|has|will|can|could|should)(?:n['’]t)?"
_OPENS_A_QUESTION = regex.compile(
    rf"(?i)\W*(?:(?:what|when|where|which|who|whose|why|how)(?:['’]?s\b| (?:\w+ )?{_AUXILIARY}\b)"
    rf"|{_AUXILIARY} (?:I|we|my|our|you)\b|(?:please )?(?:remind|tell) me\b)"
)
# "Is my flight on Friday?" takes nothing for granted, unlike "Can you find a vet for Pixel?".
_ASKS_WHETHER = regex.compile(rf"(?i)\W*{_AUXILIARY} (?!you\b|it\b|there\b)")
_NAME_OR_NUMBER = regex.compile(r"(?<=\S\s+)\p{Lu}\p{L}+|\d\S*")


def only_asks(text: str) -> bool:
    parts = _sentences_of(text)
    return bool(parts) and all(one.endswith(QUESTION_MARKS) or _OPENS_A_QUESTION.match(one) for one in parts)


def taken_for_granted(text: str) -> list[str]:
    """The names and numbers that its questions give away, such as the dog's in "Which vet suits Pixel?"."""
    parts = (one for one in _sentences_of(text) if not _ASKS_WHETHER.match(one))
    return [value for one in parts for value in _NAME_OR_NUMBER.findall(one)]


def _sentences_of(text: str) -> list[str]:
    parts = (text[start:end] for start, end in sentences(text))
    return [one for one in parts if not is_small_talk(one)]
