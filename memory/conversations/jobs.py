"""Extraction as a job for each turn. The queue holds the turn's id, and none of its text."""

import logging
from datetime import timedelta

from django.utils import timezone
from django_tasks import task

from memory.conversations.extraction import Fact, ask_for_facts, why_unsupported
from memory.curation import NewEvidence, NewMemory, store_memory, writing
from memory.errors import BackendError, without_error_messages
from memory.models import Memory
from memory.records import FACT_INFIX

logger = logging.getLogger(__name__)

WAITS_BETWEEN_ATTEMPTS = (timedelta(minutes=1), timedelta(minutes=30))


@task()
@without_error_messages
def extract_facts(ledger_key: int, turn_id: str, by: str, attempt: int = 0) -> None:
    turn = Memory.objects.filter(ledger=ledger_key, public_id=turn_id).select_related("ledger").first()
    if turn is None:
        return
    try:
        facts = ask_for_facts(turn.content)
    except BackendError as error:
        logger.warning("No facts were extracted from %s, at attempt %s. %s", turn_id, attempt + 1, error)
        if attempt < len(WAITS_BETWEEN_ATTEMPTS):
            later = extract_facts.using(run_after=timezone.now() + WAITS_BETWEEN_ATTEMPTS[attempt])
            later.enqueue(ledger_key, turn_id, by, attempt + 1)
        return
    faults = [why_unsupported(fact, turn.content) for fact in facts]
    if any(faults):
        logger.info("Facts from %s were dropped: %s.", turn_id, "; ".join(filter(None, faults)))
    _store(turn, [fact for fact, fault in zip(facts, faults, strict=True) if not fault], by)


def _store(turn: Memory, facts: list[Fact], by: str) -> None:
    with writing(turn.ledger):
        # It may have been forgotten or changed while the model wrote.
        if not Memory.objects.filter(pk=turn.pk, content=turn.content, user_id=turn.user_id).exists():
            return
        for number, fact in enumerate(facts, start=1):
            new = NewMemory(
                id=f"{turn.public_id}{FACT_INFIX}{number}",
                content=fact.fact,
                tags=["extracted"],
                evidence=[NewEvidence(kind="quote", ref=turn.public_id, note=fact.quote)],
                **{
                    name: getattr(turn, name)
                    for name in ("user_id", "session_id", "source_agent", "created_at")
                },
            )
            if not turn.ledger.memories.filter(public_id=new.id).exists():
                store_memory(turn.ledger, new, by)
