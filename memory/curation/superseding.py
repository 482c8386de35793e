"""Replacing one memory by another. A draft can only propose to replace a verified memory."""

from django.db.models import QuerySet

from memory.curation.journal import record_change
from memory.curation.link_rules import check_ends
from memory.db import select_rows
from memory.errors import InvalidError, NotFoundError
from memory.models import Link, Memory
from memory.records import LinkKind, Status

# One query, since a chain may be thousands long and the ledger is locked meanwhile.
_END_OF_CHAIN = """
    WITH RECURSIVE chain(id, place) AS (
        SELECT CAST(%s AS bigint), 0
        UNION ALL
        SELECT (SELECT source_id FROM memory_link
                WHERE target_id = chain.id AND kind = 'supersedes' AND NOT proposed
                ORDER BY memory_link.id DESC LIMIT 1), place + 1
        FROM chain WHERE chain.id IS NOT NULL
    )
    SELECT id FROM chain WHERE id IS NOT NULL ORDER BY place DESC LIMIT 1
"""


def supersede(successor: Memory, old_id: str, by: str, reason: str = "", *, is_new: bool = False) -> None:
    try:
        old = successor.ledger.memories.named(old_id)
    except NotFoundError as error:
        raise InvalidError(str(error), field="supersedes") from None
    if _successions(source=successor, target=old).exists():
        return
    check_ends(successor, LinkKind.SUPERSEDES, old)
    if _leads_to(old, successor):
        raise InvalidError(f"replacing {old_id!r} would make a memory supersede itself.", field="supersedes")

    # If the old memory proposed to supersede a verified one, its successor inherits that proposal.
    claimed = Memory.objects.filter(links_in__in=_successions(source=old, proposed=True))
    for target in [old, *claimed.exclude(links_in__in=_successions(source=successor))]:
        proposed = only_proposes(successor.status, target.status)
        Link.objects.create(source=successor, kind=LinkKind.SUPERSEDES, target=target, proposed=proposed)
        record_change(target, "challenged" if proposed else "superseded", by, reason)
        if not proposed:
            _pass_on_proposals(target, successor, by, reason)
    if not is_new:
        # Verifying it would now retire another memory. The new version makes an editor read it again first.
        successor.version += 1
        successor.save(update_fields=["version"])
    record_change(successor, "linked", by, reason)


def only_proposes(successor_status: str, old_status: str) -> bool:
    """A draft has no authority over a memory that an editor has verified or archived."""
    return successor_status == Status.DRAFT and old_status != Status.DRAFT


def accept_proposals(successor: Memory, by: str, reason: str) -> None:
    if _successions(target=successor, proposed=False).exists():
        # It is itself superseded, so accepting would serve its unreviewed successor in place of a verified
        # memory.
        return
    for link in _successions(source=successor, proposed=True).select_related("target"):
        link.proposed = False
        link.save()
        record_change(link.target, "superseded", by, reason)
        _pass_on_proposals(link.target, successor, by, reason)


def _pass_on_proposals(old: Memory, successor: Memory, by: str, reason: str) -> None:
    """A draft that proposed to replace the old memory now challenges its successor, so one line remains."""
    drafts = old.ledger.memories.unretired().filter(links_out__in=_successions(target=old, proposed=True))
    for draft in drafts.filter(user_id=successor.user_id).exclude(pk=successor.pk):
        if not _leads_to(successor, draft) and not _successions(source=draft, target=successor).exists():
            Link.objects.create(source=draft, kind=LinkKind.SUPERSEDES, target=successor, proposed=True)
            record_change(draft, "linked", by, reason)
            record_change(successor, "challenged", by, reason)


def latest_successor(memory: Memory) -> Memory:
    """Follow the chain of replacements to its end. A memory that was never replaced is returned itself."""
    [(key,)] = select_rows(_END_OF_CHAIN, memory.pk)
    return memory if key == memory.pk else Memory.objects.get(pk=key)


def _successions(**conditions: object) -> QuerySet[Link]:
    return Link.objects.filter(kind=LinkKind.SUPERSEDES, **conditions)


def _leads_to(start: Memory, goal: Memory) -> bool:
    if not _successions(target=goal).exists():
        return False
    seen, frontier = set[int](), {start.pk}
    while frontier and goal.pk not in frontier:
        seen |= frontier
        frontier = set(_successions(source__in=frontier).values_list("target", flat=True)) - seen
    return bool(frontier)
