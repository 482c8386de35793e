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
