import json
from datetime import timedelta

from django.db import models
from django.utils import timezone

from memory.db import stalled_before
from memory.models.ledgers import Ledger

UPLOADS_KEPT = timedelta(days=1)


class ImportState(models.TextChoices):
    CHECKING = "checking"
    PREVIEWED = "previewed"
    IMPORTING = "importing"
    FINISHED = "finished"
    FAILED = "failed"
    UNDONE = "undone"


class Import(models.Model):
    """One attempt to import some files. It holds counts and line numbers, and none of their text."""

    ledger = models.ForeignKey(Ledger, models.CASCADE, related_name="imports")
    name = models.CharField(max_length=256)
    # Where the files are kept. A sync touches only the memories of imports with its own source.
    source = models.CharField(max_length=256, blank=True)
    # A hash of the files. Attempts with the same hash count as one import that was interrupted and run again.
    digest = models.CharField(max_length=64)
    actor = models.CharField(max_length=256)
    options = models.JSONField(default=dict)
    state = models.CharField(max_length=16, choices=ImportState)
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    summary = models.JSONField(null=True)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    heartbeat = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"Import {self.pk}: {self.name}"

    @property
    def is_active(self) -> bool:
        return self.state in (ImportState.CHECKING, ImportState.IMPORTING)

    @property
    def is_stalled(self) -> bool:
        return self.is_active and self.heartbeat < stalled_before()

    @property
    def stage(self) -> str:
        """What an editor's next step depends on."""
        return json.dumps([self.state, self.options], sort_keys=True)

    def attempts(self) -> "models.QuerySet[Import]":
        return Import.objects.filter(ledger=self.ledger_id, digest=self.digest)


def sources_of(ledger: Ledger) -> list[str]:
    """The sources that have brought it memories, the latest first."""
    bringing = ledger.imports.filter(models.Exists(ledger.memories.filter(imported_in=models.OuterRef("pk"))))
    return list(dict.fromkeys(bringing.values_list("source", flat=True)))


class Upload(models.Model):
    """A file waiting to be imported. It is in the database so that any server's worker can read it."""

    batch = models.ForeignKey(Import, models.CASCADE, related_name="uploads")
    name = models.CharField(max_length=256)
    data = models.BinaryField()
    # The preview's rows, set on an import's first file. Keeping them here deletes them with the upload.
    sample = models.JSONField(default=list)
    # The same for the preview's columns, and for the texts that a sync would replace or archive.
    details = models.JSONField(default=dict)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def discard_old(cls) -> None:
        old = cls.objects.filter(batch__heartbeat__lt=timezone.now() - UPLOADS_KEPT)
        if old.exists():
            old.delete()
