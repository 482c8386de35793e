import uuid
from datetime import UTC, datetime
from typing import Any

from django.db import models
from django.db.models.fields.json import KT
from django.db.models.functions import Cast

from memory.models.history import Revision
from memory.models.ledgers import Ledger

# The expiry of a recall that a person chose to keep.
KEPT_FOR_GOOD = datetime(9000, 1, 1, tzinfo=UTC)


def rows_of_user(rows: models.QuerySet[Any], field: str, user_id: str) -> Any:
    """The recalls, labels or revisions whose JSON `field` names this user."""
    # Without the cast, SQLite would compare the user id "42" as a number and "null" as JSON null.
    return rows.alias(named=Cast(KT(f"{field}__user_id"), models.TextField())).filter(named=user_id)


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
    warnings = models.JSONField(default=list)
    # All that the ledger has logged up to here, so that the log's size needs no sum.
    bytes_so_far = models.BigIntegerField(default=0)

    class Meta:
        indexes = [models.Index(fields=["ledger", "clock"]), models.Index(fields=["ledger", "bytes_so_far"])]

    def __str__(self) -> str:
        return str(self.id)

    @property
    def is_kept(self) -> bool:
        return self.expires_at == KEPT_FOR_GOOD


class LoggedFinding(models.Model):
    """One memory's result in one recall. It refers to a revision, so forgetting the memory deletes it too."""

    recall = models.ForeignKey(RecallLog, models.CASCADE, related_name="findings")
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="findings")
    outcome = models.CharField(max_length=16)
    # A row has one of the two. Those of the first release are plain JSON.
    details = models.JSONField(null=True)
    compressed = models.BinaryField(null=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.outcome} in {self.recall_id}"
