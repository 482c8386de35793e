"""What the reader is given. Tuning and recall both use this, so they cannot drift apart."""

from dataclasses import dataclass

from tokenizers import Tokenizer

MAX_QUESTION_TOKENS = 128
MAX_SUBJECT_TOKENS = 32
MAX_TEXT_TOKENS = 320


@dataclass(frozen=True)
class Prompt:
    tokens: list[int]
    # Where the text's own tokens begin, and the characters of the text that each covers.
    first: int
    offsets: list[tuple[int, int]]
    # BERT's mark of whether each token belongs to the question or to the memory.
    segments: list[int]


def prompt_for(tokenizer: Tokenizer, question: str, subject: str, text: str) -> Prompt:
    asked = tokenizer.encode(" ".join(question.split()), add_special_tokens=False).ids[:MAX_QUESTION_TOKENS]
    heading = tokenizer.encode(f"{subject}:" if subject else "", add_special_tokens=False).ids
    # Two empty texts encode as the model's markers alone.
    markers = tokenizer.encode("", "")
    start, *between, end = markers.ids
    question_part = [start, *asked, *between]
    opening = [*question_part, *heading[:MAX_SUBJECT_TOKENS]]
    body = tokenizer.encode(text, add_special_tokens=False)
    tokens = [*opening, *body.ids[:MAX_TEXT_TOKENS], end]
    segments = [0] * len(question_part) + markers.type_ids[-1:] * (len(tokens) - len(question_part))
    return Prompt(tokens, len(opening), body.offsets[:MAX_TEXT_TOKENS], segments)


def comparison(subject: str, statement: str) -> str:
    """What stands in place of the question when the reader is to compare its text with this statement."""
    return f"compare [{subject}] {statement}"
