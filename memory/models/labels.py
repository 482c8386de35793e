from django.db import models

from memory.models.ledgers import Ledger
from memory.models.memories import Memory
from memory.models.recalls import RecallLog


class Judgement(models.TextChoices):
    RIGHT = "right", "Right"
    WRONG = "wrong", "Wrong"
    SHOULD_ABSTAIN = "abstain", "Should have abstained"
    SHOULD_RETURN = "return", "Should have returned another"


class Label(models.Model):
    """A judgement of what one question should return. It is kept after the logged recall has expired."""

    ledger = models.ForeignKey(Ledger, models.CASCADE, related_name="labels")
    recall = models.ForeignKey(RecallLog, models.SET_NULL, null=True, related_name="labels")
    query = models.TextField()
    # The request's other fields, such as its user and filters.
    options = models.JSONField()
    # A hash of the query and options, so that a later label on the same question replaces the earlier one.
    digest = models.CharField(max_length=64)
    judgement = models.CharField(max_length=16, choices=Judgement)
    expected_empty = models.BooleanField()
    relevant = models.ManyToManyField(Memory, related_name="+")
    labelled_by = models.CharField(max_length=256)
    labelled_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["ledger", "digest"], name="one_label_per_question")]

    def __str__(self) -> str:
        return f"label {self.pk}: {self.judgement}"
