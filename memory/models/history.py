import uuid

from django.db import models

from memory.models.ledgers import Ledger
from memory.models.memories import Memory
from memory.models.snapshots import read_snapshot
from memory.records import MemoryRecord


class Revision(models.Model):
    """A memory as it stood after one change, with who made the change, when and why."""

    memory = models.ForeignKey(Memory, models.CASCADE, related_name="revisions")
    version = models.PositiveIntegerField()
    action = models.CharField(max_length=16)
    actor = models.CharField(max_length=256)
    reason = models.TextField(blank=True)
    at = models.DateTimeField()
    snapshot = models.JSONField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.memory} {self.action} by {self.actor}"

    @property
    def record(self) -> MemoryRecord:
        return read_snapshot(self.snapshot)


class Forgetting(models.Model):
    """A record of who forgot which id, and when. It holds none of the memory's text."""

    ledger = models.ForeignKey(Ledger, models.CASCADE, related_name="forgettings")
    public_id = models.CharField(max_length=256)
    actor = models.CharField(max_length=256)
    at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.public_id} forgotten by {self.actor}"


class Change(models.Model):
    """The journal from which each process learns which memories to index again."""

    ledger = models.ForeignKey(Ledger, models.CASCADE, related_name="changes")
    public_id = models.CharField(max_length=256)
    # Primary keys are reused after a rollback or a restore. This random value lets an index detect that.
    stamp = models.UUIDField(default=uuid.uuid4)

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["ledger", "id"])]

    def __str__(self) -> str:
        return f"change to {self.public_id}"


class SettingsChange(models.Model):
    ledger = models.ForeignKey(Ledger, models.CASCADE, related_name="settings_changes")
    actor = models.CharField(max_length=256)
    at = models.DateTimeField(auto_now_add=True)
    # Each setting that changed, with its value before and after.
    differences = models.JSONField()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"settings of {self.ledger} changed by {self.actor}"
