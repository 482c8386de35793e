"""Keeps the editors' queues of conflicts and updates, by checking each memory that the journal names."""

from time import monotonic

from django.db.models import Q, QuerySet
from django.utils import timezone

from memory.conflicts import RULES_VERSION, Relative, Stance, find_relatives
from memory.curation.journal import writing
from memory.index import Index, next_waiting, visible_beside
from memory.models import InferredPair, Ledger, OpenConflict
from memory.relevance import loader_for
from memory.retrieval import Engine, engine_for, ready_index, settings_of

# An import leaves too many changes to check in one request, so the page polls and each call checks some.
SECONDS_A_CALL = 0.5
CHANGES_A_CALL = 500

# By the id of each memory that was checked.
Found = dict[str, list[Relative]]


def open_conflicts(ledger: Ledger) -> QuerySet[OpenConflict]:
    now = timezone.now()
    expired = Q(first__valid_until__lte=now) | Q(second__valid_until__lte=now)
    return OpenConflict.objects.filter(first__ledger=ledger).exclude(expired)


def inferred_pairs(ledger: Ledger) -> QuerySet[InferredPair]:
    now = timezone.now()
    expired = Q(earlier__valid_until__lte=now) | Q(later__valid_until__lte=now)
    return InferredPair.objects.filter(earlier__ledger=ledger).exclude(expired)


def unchecked_changes(ledger: Ledger) -> int:
    return ledger.changes.filter(pk__gt=ledger.conflicts_checked_to).count()


def fill_queues(ledger: Ledger) -> None:
    if loader_for(settings_of(ledger).language).is_loading:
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
    found, position = _find(index, engine, changes)
    with writing(ledger):
        # If another process has advanced the position meanwhile, its results are kept and these are dropped.
        moved = Ledger.objects.filter(pk=ledger.pk, conflicts_checked_to=start).update(
            conflicts_checked_to=position
        )
        if moved:
            _store(ledger, found)
    ledger.refresh_from_db()


def _start_over_if_judged_differently(ledger: Ledger) -> None:
    """Check every memory again if the language, profile or models changed, as conflicts may differ."""
    settings = settings_of(ledger)
    checked_with = f"{settings.language} {engine_for(settings).version} {RULES_VERSION}"
    if ledger.conflicts_checked_with != checked_with:
        ledger.conflicts_checked_with, ledger.conflicts_checked_to = checked_with, 0
        ledger.save(update_fields=["conflicts_checked_with", "conflicts_checked_to"])


def _find(index: Index, engine: Engine, changes: list[tuple[int, str]]) -> tuple[Found, int]:
    now, deadline, found = timezone.now(), monotonic() + SECONDS_A_CALL, Found()
    for position, memory_id in changes:  # noqa: B007
        owner = index.entry(memory_id).memory.user_id if memory_id in index.slots else None
        visible = visible_beside(index, owner, now)
        entry = visible.entry(memory_id)
        found[memory_id] = find_relatives(visible, entry, engine.judge) if entry else []
        if monotonic() > deadline:
            break
    return found, position


def _store(ledger: Ledger, found: Found) -> None:
    names = {*found, *(one.entry.memory.id for relatives in found.values() for one in relatives)}
    keys = dict(ledger.memories.filter(public_id__in=names).values_list("public_id", "pk"))
    checked = [keys[name] for name in found if name in keys]
    OpenConflict.objects.filter(Q(first__in=checked) | Q(second__in=checked)).delete()
    InferredPair.objects.filter(Q(earlier__in=checked) | Q(later__in=checked)).delete()
    rows = [
        _row(keys[name], keys[one.entry.memory.id], one)
        for name, relatives in found.items()
        for one in relatives
        if name in keys and one.entry.memory.id in keys
    ]
    # Both sides of a pair may have found it.
    OpenConflict.objects.bulk_create(
        (one for one in rows if isinstance(one, OpenConflict)), ignore_conflicts=True
    )
    InferredPair.objects.bulk_create(
        (one for one in rows if isinstance(one, InferredPair)), ignore_conflicts=True
    )


def _row(own: int, other: int, relative: Relative) -> OpenConflict | InferredPair:
    first, second = sorted([own, other])
    if relative.stance == Stance.RIVAL:
        return OpenConflict(first_id=first, second_id=second)
    kind, earlier, later = {
        Stance.LATER_VALUE: (InferredPair.Kind.UPDATE, own, other),
        Stance.EARLIER_VALUE: (InferredPair.Kind.UPDATE, other, own),
        Stance.RESTATEMENT: (InferredPair.Kind.RESTATEMENT, first, second),
    }[relative.stance]
    return InferredPair(kind=kind, earlier_id=earlier, later_id=later, probability=relative.probability)
