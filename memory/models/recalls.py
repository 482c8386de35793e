import uuid

from django.db import models

from memory.models.history import Revision
from memory.models.ledgers import Ledger


class RecallLog(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    ledger = models.ForeignKey(Ledger, models.CASCADE, related_name="recalls")
    asked_by = models.CharField(max_length=256)
    clock = models.DateTimeField()
    expires_at = models.DateTimeField(db_index=True)
    request = models.JSONField()
    settings = models.JSONField()
    gate_version = models.CharField(max_length=64)
    question = models.JSONField()
    # Equal for one user's questions that have the same terms, however they were worded.
    topic = models.CharField(max_length=64, default="")
    verdict = models.CharField(max_length=16)
    unread = models.JSONField(default=list)
    abstention_reason = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["ledger", "clock"])]

    def __str__(self) -> str:
        return str(self.id)


class LoggedFinding(models.Model):
    """One memory's result in one recall. It refers to a revision, so forgetting the memory deletes it too."""

    recall = models.ForeignKey(RecallLog, models.CASCADE, related_name="findings")
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="findings")
    outcome = models.CharField(max_length=16)
    details = models.JSONField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.outcome} in {self.recall_id}"
