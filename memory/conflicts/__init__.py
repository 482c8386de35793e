"""Which memories cannot be true together, judged by their words and by the reader."""

from memory.conflicts.by_reader import review_by_reader
from memory.conflicts.by_words import denies
from memory.conflicts.rivals import Review, find_rivals, trust_the_words

__all__ = ["Review", "denies", "find_rivals", "review_by_reader", "trust_the_words"]
