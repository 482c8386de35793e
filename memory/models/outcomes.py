"""What agents report after using a memory. Neither kind of report changes the memory itself."""

from django.db import models
from django.utils import timezone

from memory.models.memories import Memory


class Reinforcement(models.Model):
    memory = models.ForeignKey(Memory, models.CASCADE, related_name="reinforcements")
    outcome_id = models.CharField(max_length=256)
    # The person for whom the agent acted. Two users' agents may send the same outcome id.
    user_id = models.CharField(max_length=256, blank=True)
    source = models.CharField(max_length=256, blank=True)
    actor = models.CharField(max_length=256)
    at = models.DateTimeField(default=timezone.now)
    # A correction clears this instead of deleting the row, so that the same outcome cannot be counted again.
    counts = models.BooleanField(default=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["memory", "outcome_id", "user_id"], name="one_row_per_outcome")
        ]

    def __str__(self) -> str:
        return f"{self.outcome_id} for {self.memory}"


class CorrectionQuerySet(models.QuerySet["Correction"]):
    def waiting(self) -> "CorrectionQuerySet":
        """Those that nobody has answered, by changing the memory or by dismissing them."""
        # An edit does not answer a request to forget, since history would keep the text.
        unanswered = models.Q(version=models.F("memory__version")) | models.Q(asks_to_forget=True)
        return self.filter(unanswered, dismissed_by="")


class Correction(models.Model):
    memory = models.ForeignKey(Memory, models.CASCADE, related_name="corrections")
    version = models.PositiveIntegerField()
    reason = models.TextField(blank=True)
    # The person for whom the agent acted, so that forgetting them reaches it.
    user_id = models.CharField(max_length=256, blank=True)
    actor = models.CharField(max_length=256)
    at = models.DateTimeField(default=timezone.now)
    asks_to_forget = models.BooleanField(default=False)
    dismissed_by = models.CharField(max_length=256, blank=True)

    objects = CorrectionQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.memory} corrected by {self.actor}"
