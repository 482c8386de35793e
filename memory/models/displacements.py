from django.db import models

from memory.models.imports import Import
from memory.models.memories import Memory


class Displacement(models.Model):
    """A memory that a sync replaced or archived, or that lost a conflict to an imported one."""

    batch = models.ForeignKey(Import, models.CASCADE, related_name="displacements")
    memory = models.OneToOneField(Memory, models.CASCADE)
    # The status that undoing the import gives back.
    status = models.CharField(max_length=16)
    # The imported memory that won the conflict. A sync has none.
    winner = models.ForeignKey(Memory, models.CASCADE, null=True, related_name="+")

    def __str__(self) -> str:
        return f"{self.memory}, displaced by {self.batch}"
