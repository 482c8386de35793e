import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any, TypeVar

from django.db import models

from memory.errors import NotFoundError
from memory.models.imports import Import
from memory.models.ledgers import Ledger
from memory.records import (
    CHAT_TURN,
    CONSOLIDATION_PREFIX,
    QUOTED_TURN,
    RECORD_FIELDS,
    EvidenceRecord,
    LinkKind,
    LinkRecord,
    MemoryRecord,
    MemoryType,
    Status,
)
from memory.validation import is_storable

MAX_SEARCH_WORDS = 12
# The number of rows in one statement, since databases limit how many parameters a statement has.
CHUNK = 500

Item = TypeVar("Item")


def chunked(items: Sequence[Item], size: int = CHUNK) -> Iterator[Sequence[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))


class MemoryQuerySet(models.QuerySet["Memory"]):
    def named(self, memory_id: str) -> "Memory":
        if is_storable(memory_id) and (memory := self.filter(public_id=memory_id).first()):
            return memory
        raise NotFoundError(f"There is no memory {memory_id!r} in this ledger.")

    def visible_to(self, user_id: str | None) -> "MemoryQuerySet":
        return self.filter(user_id__in=["", user_id or ""])

    def repeatable(self) -> "MemoryQuerySet":
        """The memories that a new write can duplicate.

        Draft consolidations are left out: one may copy a memory's text, but is never recalled in its place.
        """
        return self.exclude(public_id__startswith=CONSOLIDATION_PREFIX, status=Status.DRAFT).order_by()

    def counted_by_user(self) -> models.QuerySet["Memory", Any]:
        """A row for each person, with the one who has the latest memory first."""
        return (
            self.exclude(user_id="")
            .values("user_id")
            .annotate(
                memories=models.Count("pk"),
                verified=models.Count("pk", filter=models.Q(status=Status.VERIFIED)),
                latest=models.Max("created_at"),
            )
            .order_by("-latest", "user_id")
        )

    def unretired(self) -> "MemoryQuerySet":
        successions = Link.objects.filter(kind=LinkKind.SUPERSEDES, proposed=False)
        return self.exclude(status=Status.ARCHIVED).exclude(pk__in=successions.values("target"))

    def live(self, now: datetime) -> "MemoryQuerySet":
        return self.unretired().exclude(valid_until__lte=now)

    def containing(self, text: str) -> "MemoryQuerySet":
        """Those with every word of `text` in their content, subject or tags, or as their id."""
        found = self
        for word in text.split()[:MAX_SEARCH_WORDS]:
            # SQLite's LIKE ignores case only in ASCII, and it holds tags as escaped JSON.
            lookup, pattern = ("icontains", word) if word.isascii() else ("iregex", re.escape(word))
            found = found.filter(
                models.Q(**{f"content__{lookup}": pattern})
                | models.Q(**{f"subject__{lookup}": pattern})
                | models.Q(tags__icontains=json.dumps(word)[1:-1])
                | models.Q(tags__icontains=word)
                | models.Q(public_id=word)
            )
        return found

    def in_chunks(self) -> Iterator["MemoryQuerySet"]:
        keys = list(self.values_list("pk", flat=True))
        return (Memory.objects.filter(pk__in=chunk) for chunk in chunked(keys))

    def reinforcement_counts(self) -> dict[int, int]:
        """Count positive outcomes since the last correction, by primary key, for memories that have any."""
        reinforced = self.filter(reinforcements__counts=True).order_by().values_list("pk")
        return dict(reinforced.annotate(models.Count("reinforcements")))

    def records(self) -> list[MemoryRecord]:
        return list(self.records_by_key().values())

    def records_by_key(self) -> dict[int, MemoryRecord]:
        """These memories with their evidence and links, in three queries however many they are."""
        keys = self.values("pk")
        evidence: dict[str, list[EvidenceRecord]] = defaultdict(list)
        for owner, *fields in Evidence.objects.filter(memory__in=keys).values_list(
            "memory__public_id", "kind", "ref", "note"
        ):
            evidence[owner].append(EvidenceRecord(*fields))

        links: dict[str, list[LinkRecord]] = defaultdict(list)
        touching = Link.objects.filter(models.Q(source__in=keys) | models.Q(target__in=keys))
        for source, kind, target, proposed in touching.values_list(
            "source__public_id", "kind", "target__public_id", "proposed"
        ):
            link = LinkRecord(source, LinkKind(kind), target, proposed)
            links[source].append(link)
            links[target].append(link)

        return {row.pk: row.as_record(evidence[row.public_id], links[row.public_id]) for row in self}


def _choices(names: Any) -> list[tuple[str, str]]:
    return [(name.value, name.value) for name in names]


class Memory(models.Model):
    """Written only by `memory.curation`, which keeps history and the indexes in step."""

    ledger = models.ForeignKey(Ledger, models.CASCADE, related_name="memories")
    public_id = models.CharField(max_length=256)
    content = models.TextField()
    subject = models.CharField(max_length=256, blank=True)
    tags = models.JSONField(default=list)
    type = models.CharField(max_length=16, choices=_choices(MemoryType))
    status = models.CharField(max_length=16, choices=_choices(Status))
    confidence = models.FloatField()
    source_agent = models.CharField(max_length=256, blank=True)
    session_id = models.CharField(max_length=256, blank=True)
    user_id = models.CharField(max_length=256, blank=True)
    metadata = models.JSONField(default=dict)
    created_at = models.DateTimeField()
    updated_at = models.DateTimeField()
    valid_until = models.DateTimeField(null=True)
    version = models.PositiveIntegerField(default=1)
    # Digest of content, subject and user, ignoring case and spacing: finds a repeated write.
    fingerprint = models.CharField(max_length=64)
    imported_in = models.ForeignKey(Import, models.SET_NULL, null=True, related_name="memories")

    objects = MemoryQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["ledger", "public_id"], name="one_memory_per_id")]
        indexes = [
            models.Index(fields=["ledger", "fingerprint"]),
            models.Index(fields=["ledger", "created_at"]),
            # Covers the dashboard's counts, which then never read the text.
            models.Index(fields=["ledger", "status", "type", "valid_until", "created_at"]),
        ]

    def __str__(self) -> str:
        return self.public_id

    def record(self) -> MemoryRecord:
        found = Memory.objects.filter(pk=self.pk).records()
        if not found:
            raise NotFoundError(f"Memory {self.public_id!r} has just been forgotten.")
        return found[0]

    def extracted_facts(self) -> MemoryQuerySet:
        """Of a conversation's turn. They always have its user, so nobody else's memory can pass for one."""
        if not self.evidence.filter(kind=CHAT_TURN).exists():
            return Memory.objects.none()
        quoting = Evidence.objects.filter(kind=QUOTED_TURN, ref=self.public_id).values("memory")
        return Memory.objects.filter(ledger=self.ledger_id, user_id=self.user_id, pk__in=quoting).exclude(
            pk=self.pk
        )

    def as_record(self, evidence: list[EvidenceRecord], links: list[LinkRecord]) -> MemoryRecord:
        successions = [link for link in links if link.kind == LinkKind.SUPERSEDES]
        # Sorted, so that the result does not depend on the order of the links, which an import may change.
        replaced = sorted((one.proposed, one.target) for one in successions if one.source == self.public_id)
        successors = (one.source for one in successions if one.target == self.public_id and not one.proposed)
        converted = {
            "id": self.public_id,
            "tags": tuple(self.tags),
            "type": MemoryType(self.type),
            "status": Status(self.status),
            "user_id": self.user_id or None,
            "evidence": tuple(evidence),
            "links": tuple(links),
            "supersedes": replaced[0][1] if replaced else None,
            "superseded_by": min(successors, default=None),
        }
        columns: dict[str, Any] = {name: getattr(self, name) for name in COLUMN_FIELDS}
        return MemoryRecord(**columns | converted)


# The record's fields that have a column of the same name. Its `id` is the column `public_id`.
COLUMN_FIELDS = {column.name for column in Memory._meta.fields if not column.primary_key} & {*RECORD_FIELDS}


class Evidence(models.Model):
    memory = models.ForeignKey(Memory, models.CASCADE, related_name="evidence")
    kind = models.CharField(max_length=256, blank=True)
    ref = models.TextField(blank=True)
    note = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"evidence for {self.memory}"


class Link(models.Model):
    source = models.ForeignKey(Memory, models.CASCADE, related_name="links_out")
    kind = models.CharField(max_length=16, choices=_choices(LinkKind))
    target = models.ForeignKey(Memory, models.CASCADE, related_name="links_in")
    # True while a draft only proposes to supersede a verified memory. It is stored, instead of derived from
    # the two statuses, so that archiving a successor does not bring the old memory back.
    proposed = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["source", "kind", "target"], name="one_link_per_kind"),
            models.CheckConstraint(condition=~models.Q(source=models.F("target")), name="no_link_to_itself"),
        ]

    def __str__(self) -> str:
        return f"{self.source} {self.kind} {self.target}"
