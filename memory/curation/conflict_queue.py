"""Keeps the editors' queue of conflicts, by checking each memory that the journal says has changed."""

from time import monotonic

from django.db.models import Q, QuerySet
from django.utils import timezone

from memory.curation.journal import writing
from memory.index import Index, next_waiting, visible_beside
from memory.models import Ledger, OpenConflict
from memory.relevance import loader
from memory.retrieval import Engine, engine_for, ready_index, settings_of

# An import leaves too many changes to check in one request, so the page polls and each call checks some.
SECONDS_A_CALL = 0.5
CHANGES_A_CALL = 500


def open_conflicts(ledger: Ledger) -> QuerySet[OpenConflict]:
    now = timezone.now()
    expired = Q(first__valid_until__lte=now) | Q(second__valid_until__lte=now)
    return OpenConflict.objects.filter(first__ledger=ledger).exclude(expired)


def unchecked_changes(ledger: Ledger) -> int:
    return ledger.changes.filter(pk__gt=ledger.conflicts_checked_to).count()


def check_for_conflicts(ledger: Ledger) -> None:
    if loader.is_loading:
        return
    _start_over_if_judged_differently(ledger)
    start = ledger.conflicts_checked_to
    changes = list(ledger.changes.filter(pk__gt=start).values_list("pk", "public_id")[:CHANGES_A_CALL])
    if not changes:
        return
    index, engine = ready_index(ledger, settings_of(ledger))
    # A memory without vectors would not be found as a rival, and nothing would look for it again.
    if next_waiting(index):
        return
    rivals, position = _find(index, engine, changes)
    with writing(ledger):
        # If another process has advanced the position meanwhile, its results are kept and these are dropped.
        moved = Ledger.objects.filter(pk=ledger.pk, conflicts_checked_to=start).update(
            conflicts_checked_to=position
        )
        if moved:
            _store(ledger, rivals)
    ledger.refresh_from_db()


def _start_over_if_judged_differently(ledger: Ledger) -> None:
    """Check every memory again if the language, profile or models changed, as conflicts may differ."""
    settings = settings_of(ledger)
    checked_with = f"{settings.language} {engine_for(settings).version}"
    if ledger.conflicts_checked_with != checked_with:
        ledger.conflicts_checked_with, ledger.conflicts_checked_to = checked_with, 0
        ledger.save(update_fields=["conflicts_checked_with", "conflicts_checked_to"])


def _find(index: Index, engine: Engine, changes: list[tuple[int, str]]) -> tuple[dict[str, list[str]], int]:
    now, deadline = timezone.now(), monotonic() + SECONDS_A_CALL
    rivals: dict[str, list[str]] = {}
    for position, memory_id in changes:  # noqa: B007
        owner = index.entry(memory_id).memory.user_id if memory_id in index.slots else None
        visible = visible_beside(index, owner, now)
        entry = visible.entry(memory_id)
        rivals[memory_id] = [rival.memory.id for rival in engine.find_rivals(visible, entry)] if entry else []
        if monotonic() > deadline:
            break
    return rivals, position


def _store(ledger: Ledger, rivals: dict[str, list[str]]) -> None:
    names = {*rivals, *(rival for found in rivals.values() for rival in found)}
    keys = dict(ledger.memories.filter(public_id__in=names).values_list("public_id", "pk"))
    checked = [keys[name] for name in rivals if name in keys]
    OpenConflict.objects.filter(Q(first__in=checked) | Q(second__in=checked)).delete()
    pairs = {
        tuple(sorted([keys[name], keys[rival]]))
        for name, found in rivals.items()
        for rival in found
        if name in keys and rival in keys
    }
    OpenConflict.objects.bulk_create(
        OpenConflict(first_id=one, second_id=other) for one, other in sorted(pairs)
    )
