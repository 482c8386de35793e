from django.db import models

from memory.models.memories import Memory


class Embedding(models.Model):
    """Derived data: a row that is missing, or that another model or text made, is simply made again."""

    memory = models.OneToOneField(Memory, models.CASCADE, primary_key=True, related_name="embedding")
    model = models.CharField(max_length=128)
    text_digest = models.CharField(max_length=64)
    # Little-endian float32, one vector for each window of the content.
    vectors = models.BinaryField()

    def __str__(self) -> str:
        return f"{self.memory} by {self.model}"
