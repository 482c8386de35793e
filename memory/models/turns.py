from django.db import models

from memory.models.ledgers import Ledger
from memory.models.memories import Memory


class SeenTurn(models.Model):
    """A message that a conversation has brought. It outlives its memory, which is thus stored once."""

    ledger = models.ForeignKey(Ledger, models.CASCADE, related_name="seen_turns")
    # Keyed with the installation's secret, so that the database alone cannot confirm a guess at the words.
    digest = models.CharField(max_length=64)
    memory = models.ForeignKey(Memory, models.SET_NULL, null=True, related_name="+")
    extraction_queued = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["ledger", "digest"], name="one_row_per_turn")]

    def __str__(self) -> str:
        return self.digest
