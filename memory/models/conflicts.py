from django.db import models

from memory.models.memories import Memory


class OpenConflict(models.Model):
    """A conflict waiting for an editor. Recall finds conflicts for itself and never reads this table."""

    first = models.ForeignKey(Memory, models.CASCADE, related_name="+")
    second = models.ForeignKey(Memory, models.CASCADE, related_name="+")

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["first", "second"], name="one_row_per_conflict")]

    def __str__(self) -> str:
        return f"{self.first} against {self.second}"


class InferredPair(models.Model):
    """An update or a restatement that waits for an editor. Recall never reads this table either."""

    class Kind(models.TextChoices):
        UPDATE = "update"
        RESTATEMENT = "restatement"

    kind = models.CharField(max_length=16, choices=Kind)
    earlier = models.ForeignKey(Memory, models.CASCADE, related_name="+")
    later = models.ForeignKey(Memory, models.CASCADE, related_name="+")
    probability = models.FloatField()

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["earlier", "later"], name="one_row_per_inferred_pair")]

    def __str__(self) -> str:
        return f"{self.later}: {self.kind} of {self.earlier}"
