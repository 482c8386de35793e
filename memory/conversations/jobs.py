"""Extraction as a job for each turn. The queue holds the turn's key, and none of its text."""

import logging
from datetime import timedelta

from django.utils import timezone
from django_tasks import task

from memory.conversations.extraction import Fact, ask_for_facts
from memory.conversations.support import why_unsupported
from memory.curation import NewEvidence, NewMemory, insert_memory, writing
from memory.errors import BackendError, without_error_messages
from memory.models import Memory, SeenTurn
from memory.records import QUOTED_TURN, Status

logger = logging.getLogger(__name__)

WAITS_BETWEEN_ATTEMPTS = (timedelta(minutes=1), timedelta(minutes=30))


@task()
@without_error_messages
def extract_facts(seen_key: int, by: str, attempt: int = 0) -> None:
    seen = SeenTurn.objects.filter(pk=seen_key)
    turn = Memory.objects.filter(pk__in=seen.values("memory")).exclude(status=Status.ARCHIVED).first()
    if turn is None:
        return
    try:
        facts = ask_for_facts(turn.content)
    except BackendError as error:
        logger.warning("No facts were extracted from %s, at attempt %s. %s", turn, attempt + 1, error)
        if attempt < len(WAITS_BETWEEN_ATTEMPTS):
            later = extract_facts.using(run_after=timezone.now() + WAITS_BETWEEN_ATTEMPTS[attempt])
            later.enqueue(seen_key, by, attempt + 1)
        else:
            # Sending the conversation again then tries once more.
            seen.update(extraction_queued=False)
        return
    faults = [why_unsupported(one.fact, one.quote, turn.content) for one in facts]
    if any(faults):
        logger.info("Facts from %s were dropped: %s.", turn, "; ".join(filter(None, faults)))
    _store(turn, [fact for fact, fault in zip(facts, faults, strict=True) if not fault], by)


def _store(turn: Memory, facts: list[Fact], by: str) -> None:
    shared = {
        name: getattr(turn, name)
        for name in ("user_id", "session_id", "source_agent", "created_at", "metadata")
    }
    with writing(turn.ledger):
        # It may have been forgotten or changed while the model wrote.
        if Memory.objects.filter(pk=turn.pk, version=turn.version).exists() and not turn.extracted_facts():
            for fact in facts:
                quote = NewEvidence(kind=QUOTED_TURN, ref=turn.public_id, note=fact.quote)
                insert_memory(
                    turn.ledger,
                    NewMemory(content=fact.fact, tags=["extracted"], evidence=[quote], **shared),
                    by,
                )
