"""Labels say whether real recalls were right, and form a ledger's own benchmark suite."""

import hashlib
import json
from datetime import timedelta

from django.utils import timezone
from pydantic import Field

from memory.curation.inputs import MemoryId
from memory.curation.journal import writing
from memory.errors import InvalidError
from memory.models import KEPT_FOR_GOOD, TOKEN_ACTOR, Judgement, Label, Ledger
from memory.retrieval import FILTERS, Trace, Verdict, require_question
from memory.text import squash
from memory.validation import Input

# A label keeps only the options that decide which memories can answer, and not limits such as budgets.
_KEPT_OPTIONS = {"user_id", "mode", "as_of", *FILTERS}


class Feedback(Input):
    judgement: Judgement = Field(
        description="`right`, `wrong`, `abstain` (it should have found nothing) or `return` (it missed one)."
    )
    memory_id: MemoryId | None = Field(default=None, description="With `return`: the one that it missed.")


def label_recall(
    ledger: Ledger, trace: Trace, judgement: Judgement, memory_id: str = "", *, by: str, adding: bool = False
) -> Label:
    """With `adding`, a memory joins those that were named before, as the items of a list do."""
    require_question(trace)
    matches = [finding.memory.id for finding in trace.served if finding.via == "match"]
    relevant = {Judgement.RIGHT: matches, Judgement.SHOULD_RETURN: [memory_id]}.get(judgement, [])
    abstained = trace.verdict != Verdict.ANSWERED
    expected_empty = judgement == Judgement.SHOULD_ABSTAIN or (judgement == Judgement.RIGHT and abstained)
    if judgement == Judgement.SHOULD_RETURN and not memory_id:
        raise InvalidError("say which memory it should have returned.", field="memory_id")
    with writing(ledger):
        visible = ledger.memories.visible_to(trace.request.user_id)
        memories = [visible.named(name) for name in relevant]
        earlier = label_of(ledger, trace)
        if earlier and by.startswith(TOKEN_ACTOR) and not earlier.labelled_by.startswith(TOKEN_ACTOR):
            return earlier
        if adding and earlier and earlier.judgement == judgement == Judgement.SHOULD_RETURN:
            memories += earlier.relevant.all()
        label, _ = ledger.labels.update_or_create(
            digest=_digest(trace),
            defaults={
                "recall_id": trace.id,
                "query": trace.request.query,
                "options": _options(trace),
                "judgement": judgement,
                "expected_empty": expected_empty,
                "labelled_by": by,
            },
        )
        label.relevant.set(memories)
    return label


def label_of(ledger: Ledger, trace: Trace) -> Label | None:
    return ledger.labels.filter(digest=_digest(trace)).first()


def remove_label(ledger: Ledger, label_key: int) -> None:
    ledger.labels.filter(pk=label_key).delete()


def keep_recall(ledger: Ledger, trace: Trace, *, kept: bool) -> None:
    """One that is let go lasts as long as a new one would."""
    expiry = KEPT_FOR_GOOD if kept else timezone.now() + timedelta(days=trace.settings.log_days)
    ledger.recalls.filter(pk=trace.id).update(expires_at=expiry)


def _options(trace: Trace) -> dict[str, object]:
    kept = _KEPT_OPTIONS | {"asked_at"} if trace.question.time.period else _KEPT_OPTIONS
    return trace.request_at_its_time.model_dump(mode="json", include=kept, exclude_defaults=True)


def _digest(trace: Trace) -> str:
    return hashlib.sha256(json.dumps([squash(trace.request.query), _options(trace)]).encode()).hexdigest()
