from django.db.models import Q

from memory.curation.journal import record_change, writing
from memory.curation.link_rules import check_ends
from memory.curation.superseding import supersede
from memory.errors import InvalidError, NotFoundError
from memory.models import Ledger, Link, Memory
from memory.records import LinkKind, MemoryRecord

SYMMETRIC = {LinkKind.RELATES, LinkKind.CONTRADICTS, LinkKind.COMPATIBLE}
_OPPOSITES = {LinkKind.CONTRADICTS: LinkKind.COMPATIBLE, LinkKind.COMPATIBLE: LinkKind.CONTRADICTS}


def link_memories(
    ledger: Ledger,
    source_id: str,
    kind: LinkKind | str,
    target_id: str,
    *,
    by: str = "python",
    reason: str = "",
) -> MemoryRecord:
    """Link two memories, unless they already are, and return the source."""
    kind = _known(kind)
    with writing(ledger):
        source = ledger.memories.named(source_id)
        if kind == LinkKind.SUPERSEDES:
            supersede(source, target_id, by, reason)
        else:
            _link(source, kind, ledger.memories.named(target_id), by, reason)
        return source.record()


def unlink_memories(
    ledger: Ledger,
    source_id: str,
    kind: LinkKind | str,
    target_id: str,
    *,
    by: str = "python",
    reason: str = "",
) -> MemoryRecord:
    """Remove a link and return the source. Removing `supersedes` brings the old memory back."""
    with writing(ledger):
        source, target = ledger.memories.named(source_id), ledger.memories.named(target_id)
        removed, _ = Link.objects.filter(_between(source, _known(kind), target)).delete()
        if not removed:
            raise NotFoundError(f"There is no link '{source_id} {kind} {target_id}'.")
        record_change(target, "unlinked", by, reason)
        return record_change(source, "unlinked", by, reason)


def drop_compatible_links(memory: Memory, by: str) -> None:
    """A `compatible` link was a judgement about the old content, so new content removes it."""
    for link in Link.objects.filter(Q(source=memory) | Q(target=memory), kind=LinkKind.COMPATIBLE):
        other = link.target if link.source_id == memory.pk else link.source
        link.delete()
        record_change(other, "unlinked", by, f"The content of {memory.public_id} changed.")


def _known(kind: str) -> LinkKind:
    try:
        return LinkKind(kind)
    except ValueError:
        raise InvalidError(f"should be one of {', '.join(LinkKind)}", field="kind") from None


def _link(source: Memory, kind: LinkKind, target: Memory, by: str, reason: str) -> None:
    check_ends(source, kind, target)
    if Link.objects.filter(_between(source, kind, target)).exists():
        return
    if kind in _OPPOSITES:
        Link.objects.filter(_between(source, _OPPOSITES[kind], target)).delete()
    Link.objects.create(source=source, kind=kind, target=target)
    record_change(source, "linked", by, reason)
    record_change(target, "linked", by, reason)


def _between(source: Memory, kind: LinkKind, target: Memory) -> Q:
    forward = Q(source=source, kind=kind, target=target)
    return forward | Q(source=target, kind=kind, target=source) if kind in SYMMETRIC else forward
