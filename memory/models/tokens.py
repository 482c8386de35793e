import hashlib

from django.db import models

from memory.models.ledgers import Ledger


class Scope(models.TextChoices):
    """In rising order: each scope includes the ones before it."""

    READ = "read"
    WRITE = "write"
    CURATE = "curate"


class Token(models.Model):
    ledger = models.ForeignKey(Ledger, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=64)
    scope = models.CharField(max_length=16, choices=Scope)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    last_used_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["ledger", "name"], name="one_token_per_name")]

    def __str__(self) -> str:
        return f"token:{self.name}"

    @staticmethod
    def digest_of(secret: str) -> str:
        # A secret is 256 random bits, so a slow hash would add nothing but latency.
        return hashlib.sha256(secret.encode()).hexdigest()
