"""How text is counted against a caller's budget, and cut to fit it."""

import math

CHARACTERS_PER_TOKEN = 4
# The prompt may pass the budget by this much, which holds its instruction and the markup of two memories.
# Without it a small budget would leave no room for any text.
MARKUP_ALLOWANCE = 120
# A text that must be given is never cut shorter than this, or than the budget if that is less.
SHORTEST_EXCERPT = 25


def count_tokens(text: str) -> int:
    return math.ceil(len(text) / CHARACTERS_PER_TOKEN)


def room_left(budget: int | None, prompt: str) -> float:
    return math.inf if budget is None else budget + MARKUP_ALLOWANCE - count_tokens(prompt)


def excerpt_within(content: str, span: tuple[int, int] | None, budget: int) -> tuple[int, int]:
    length = budget * CHARACTERS_PER_TOKEN
    first, last = span or (0, 0)
    centred = min(first, (first + last - length) // 2)
    start = max(0, min(centred, len(content) - length))
    return start, start + length
