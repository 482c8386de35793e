import json
from typing import Any

import numpy as np
from django.db import models
from django.db.backends.base.base import BaseDatabaseWrapper
from pydantic_core import to_json

from memory.models.memories import Memory


class VectorField(models.BinaryField):  # type: ignore[type-arg]
    """384 little-endian half floats: pgvector's `halfvec` in PostgreSQL, and plain bytes elsewhere."""

    def db_type(self, connection: BaseDatabaseWrapper) -> str | None:
        return "halfvec(384)" if connection.vendor == "postgresql" else super().db_type(connection)

    def get_db_prep_value(self, value: Any, connection: BaseDatabaseWrapper, prepared: bool = False) -> Any:
        if connection.vendor == "postgresql":
            return to_json(np.frombuffer(value, "<f2").tolist()).decode()
        return super().get_db_prep_value(value, connection, prepared)

    def from_db_value(self, value: Any, expression: object, connection: BaseDatabaseWrapper) -> bytes:
        return np.array(json.loads(value), "<f2").tobytes() if isinstance(value, str) else bytes(value)


class Embedding(models.Model):
    """One window of a memory. Derived data: what is missing, or of another model or text, is made again."""

    memory = models.ForeignKey(Memory, models.CASCADE, related_name="embeddings", db_index=False)
    # Each family keeps its own, so a process that has yet to see a change of language overwrites nothing.
    family = models.CharField(max_length=16, default="english")
    window = models.PositiveSmallIntegerField()
    # Of the model's name and all the memory's windows, so that vectors of two models never mix.
    digest = models.CharField(max_length=32)
    vector = VectorField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["memory", "family", "window"], name="one_vector_per_family_and_window"
            )
        ]

    def __str__(self) -> str:
        return f"window {self.window} of {self.memory}"
