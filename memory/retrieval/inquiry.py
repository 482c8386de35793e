from dataclasses import dataclass
from datetime import datetime

from memory.metrics import stage
from memory.retrieval.filters import View, apply_filters
from memory.retrieval.index import Index
from memory.retrieval.question import Question, read_question
from memory.retrieval.request import RecallRequest
from memory.retrieval.semantic.meaning import Meaning, is_readable, read_meaning, tidy
from memory.retrieval.semantic.models import Models
from memory.retrieval.settings import RecallSettings


@dataclass(frozen=True)
class Inquiry:
    """All that the stages may know. They read no clock, and no table but pgvector's."""

    request: RecallRequest
    settings: RecallSettings
    now: datetime
    view: View
    question: Question
    trajectory: Question
    # None in the lexical profile.
    models: Models | None
    # None also when the question is not in English, and terms decide.
    meaning: Meaning | None


@stage("question")
def open_inquiry(
    index: Index, request: RecallRequest, settings: RecallSettings, now: datetime, models: Models | None
) -> Inquiry:
    view = apply_filters(index, request, settings, now)
    if models and is_readable(request.query, view, models):
        question = read_question(tidy(request.query, view, models), view)
        meaning = read_meaning(question, view, settings, models)
    else:
        question, meaning = read_question(request.query, view), None
    trajectory = read_question("\n".join(request.trajectory), view)
    return Inquiry(request, settings, now, view, question, trajectory, models, meaning)
