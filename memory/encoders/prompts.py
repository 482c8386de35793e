"""What the reader is given. Tuning and recall both use this, so they cannot drift apart."""

from dataclasses import dataclass

from tokenizers import Tokenizer

MAX_QUESTION_TOKENS = 128
MAX_SUBJECT_TOKENS = 32
MAX_TEXT_TOKENS = 320
START, END = 0, 2


@dataclass(frozen=True)
class Prompt:
    tokens: list[int]
    # Where the text's own tokens begin, and the characters of the text that each covers.
    first: int
    offsets: list[tuple[int, int]]


def prompt_for(tokenizer: Tokenizer, question: str, subject: str, text: str) -> Prompt:
    asked = tokenizer.encode(" ".join(question.split()), add_special_tokens=False).ids[:MAX_QUESTION_TOKENS]
    heading = tokenizer.encode(f"{subject}:" if subject else "", add_special_tokens=False).ids
    opening = [START, *asked, END, END, *heading[:MAX_SUBJECT_TOKENS]]
    # The space makes the first word the same token as it would be further on.
    body = tokenizer.encode(f" {text}", add_special_tokens=False)
    offsets = [(max(start - 1, 0), end - 1) for start, end in body.offsets[:MAX_TEXT_TOKENS]]
    return Prompt([*opening, *body.ids[:MAX_TEXT_TOKENS], END], len(opening), offsets)


def conflict_question(subject: str, statement: str) -> str:
    """The reader's second task: it "answers" this question when its text contradicts the statement."""
    return f"CONFLICT [{subject}] {statement}"
