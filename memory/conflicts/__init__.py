"""How two memories stand to each other: they conflict, one updates the other, or they say the same."""

from memory.conflicts.by_reader import ReaderJudge
from memory.conflicts.by_words import denies
from memory.conflicts.relations import BY_WORDS, RULES_VERSION, Judge, Relative, Stance, find_relatives
from memory.conflicts.updates import Relatives

__all__ = [
    "BY_WORDS",
    "RULES_VERSION",
    "Judge",
    "ReaderJudge",
    "Relative",
    "Relatives",
    "Stance",
    "denies",
    "find_relatives",
]
