"""Recall, then an answer in words. The model sees only what passed, and is not asked when nothing did."""

from typing import Literal

import regex
from django.conf import settings
from pydantic import BaseModel

from memory.chat import complete
from memory.dates import Period
from memory.models import Ledger
from memory.retrieval import Conflict, Mode, Profile, Recall, RecallRequest, ServedMemory, Verdict, recall
from memory.text import unsupported_specifics

Author = Literal["model", "reader", "memory", "nobody"]

_FOR_A_QUESTION = "Answer the user's question briefly, from the stored memories alone."
_FOR_A_REQUEST = (
    "Do what the user asks, briefly. Take what you say about them from the stored memories alone."
)
_CITING = (
    "Copy numbers, addresses and names exactly. "
    "After each statement from a memory, give the memory's id in square brackets."
)
_NOTES: dict[Author, str] = {
    "model": "A language model wrote this from the served memories.",
    "reader": "No language model is configured, so this is the reader's span, with its memory.",
    "memory": "No language model is configured and the reader marked no answer, so these are the memories.",
    "nobody": "Recall abstained, so no language model was asked.",
}


class Answer(BaseModel):
    answer: str
    answered_by: Author
    note: str
    citations: list[str]
    # Numbers, addresses and identifiers of the answer that are in neither the memories nor the question.
    unsupported: list[str]
    mode: Mode = Mode.ANSWER
    verdict: Verdict
    abstained: bool
    bundle: list[ServedMemory]
    more: bool = False
    period: Period | None = None
    conflicts: list[Conflict]
    more_conflicts: int = 0
    profile: Profile = Profile.SEMANTIC
    warnings: list[str] = []
    recall_id: str
    explain_url: str


def answer(ledger: Ledger, request: RecallRequest | str, *, asked_by: str = "python") -> Answer:
    """Answer from the ledger, or say that it cannot. A backend that fails raises, and nothing is made up."""
    question = request if isinstance(request, str) else request.query
    reply = recall(ledger, request, asked_by=asked_by)
    if reply.abstained:
        return _abstention(reply)
    return _from_model(question, reply) if settings.LLM_URL else _from_reader(reply)


def _abstention(reply: Recall) -> Answer:
    if reply.verdict != Verdict.DISPUTED:
        does = "answers this question" if reply.query_kind.seeks_an_answer else "bears on this request"
        return _answer(reply, f"Nothing stored {does}.", "nobody", [])
    sides = _disputed_sides(reply)
    quoted = " ".join(f'"{content}" [{memory_id}]' for memory_id, content in sides.items())
    text = f"The stored memories disagree, and no editor has settled it: {quoted}"
    return _answer(reply, text, "nobody", list(sides))


def _from_reader(reply: Recall) -> Answer:
    lines = [line for match in reply.matches for line in _quoted(match)]
    author: Author = "reader" if reply.matches[0].span else "memory"
    return _answer(reply, "\n".join(lines), author, [match.memory_id for match in reply.matches])


def _quoted(match: ServedMemory) -> list[str]:
    words = f'{match.span.text} (from "{match.content}")' if match.span else match.content
    before = (
        f"Before, as of {one.created_at:%Y-%m-%d}: {one.content} [{one.memory_id}]" for one in match.replaces
    )
    return [f"{words} [{match.memory_id}]", *before]


def _from_model(question: str, reply: Recall) -> Answer:
    job = _FOR_A_QUESTION if reply.query_kind.seeks_an_answer else _FOR_A_REQUEST
    system = f"{job} {_CITING}\n\n{reply.context}"
    text = complete([{"role": "system", "content": system}, {"role": "user", "content": question}])

    given = {served.memory_id: served.content for served in reply.bundle} | _disputed_sides(reply)
    earlier = [one for served in reply.bundle for one in served.replaces]
    given |= {one.memory_id: one.content for one in earlier}
    labels = [f"{served.subject} {served.created_at:%Y-%m-%d}" for served in reply.bundle]
    labels += [f"{one.created_at:%Y-%m-%d}" for one in earlier]
    cited = [memory_id for memory_id in given if _mention_of(memory_id).search(text)]
    # Without its citations, or the id "7" would vouch for the number.
    claims = text
    for memory_id in cited:
        claims = _mention_of(memory_id).sub(" ", claims)
    unsupported = unsupported_specifics(claims, [question, *given.values(), *labels])
    if cited:
        return _answer(reply, text, "model", cited, unsupported)
    matches = [match.memory_id for match in reply.matches]
    uncited = _answer(reply, f"{text} [{', '.join(matches)}]", "model", matches, unsupported)
    uncited.note += " It cited none, so the ids are those of the matches that it was given."
    return uncited


def _mention_of(memory_id: str) -> regex.Pattern[str]:
    """An id that could be a plain word or number counts only within square brackets."""
    whole = rf"(?<![\w-]){regex.escape(memory_id)}(?![\w-])"
    return regex.compile(rf"(?<=\[[^\]]*){whole}(?=[^\[]*\])" if memory_id.isalnum() else whole)


def _disputed_sides(reply: Recall) -> dict[str, str]:
    return {
        memory_id: content
        for conflict in reply.conflicts
        if not set(conflict.memory_ids) & set(reply.ids)
        for memory_id, content in zip(conflict.memory_ids, conflict.contents, strict=True)
    }


def _answer(
    reply: Recall, text: str, author: Author, citations: list[str], unsupported: list[str] | None = None
) -> Answer:
    shared = {name: value for name, value in reply if name in Answer.model_fields}
    return Answer(
        answer=text,
        answered_by=author,
        note=_NOTES[author],
        citations=citations,
        unsupported=unsupported or [],
        **shared,
    )
