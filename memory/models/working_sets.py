from django.db import models

from memory.models.ledgers import Ledger
from memory.models.memories import Memory


class WorkingSet(models.Model):
    ledger = models.ForeignKey(Ledger, models.CASCADE, related_name="working_sets")
    session_key = models.CharField(max_length=256)
    # Part of the unique key, so that two users with the same session key get separate working sets.
    user_id = models.CharField(max_length=256, blank=True)
    token_budget = models.PositiveIntegerField()
    turn = models.PositiveIntegerField(default=0)
    excited_by = models.CharField(max_length=256)
    excited_at = models.DateTimeField()
    expires_at = models.DateTimeField(db_index=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["ledger", "session_key", "user_id"], name="one_set_per_session")
        ]

    def __str__(self) -> str:
        return self.session_key


class WorkingEntry(models.Model):
    """It refers to the memory instead of copying it, so an edit or a deletion takes effect at once."""

    working_set = models.ForeignKey(WorkingSet, models.CASCADE, related_name="entries")
    memory = models.ForeignKey(Memory, models.CASCADE, related_name="+")
    # The last turn in which it was a match, with its activation and the span that answered then.
    turn = models.PositiveIntegerField()
    activation = models.FloatField()
    span = models.JSONField(null=True)

    class Meta:
        ordering = ["-turn", "-activation", "pk"]
        constraints = [models.UniqueConstraint(fields=["working_set", "memory"], name="one_entry_per_memory")]

    def __str__(self) -> str:
        return f"{self.memory} in {self.working_set}"
