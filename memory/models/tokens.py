import hashlib
import re
from datetime import timedelta

from django.db import models

from memory.errors import InvalidError
from memory.models.ledgers import Ledger

# This prefix tells a token from a person in history and the log, since usernames cannot contain a colon.
TOKEN_ACTOR = "token:"
_RATE = re.compile(r"([1-9][0-9]{0,8})/(s|sec|second|m|min|minute|h|hour|d|day)")
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400}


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
    # If set, it acts only for this person.
    user_id = models.CharField(max_length=256, blank=True)
    rate_limit = models.CharField(max_length=32, blank=True)
    window_start = models.DateTimeField(null=True)
    window_count = models.PositiveIntegerField(default=0)
    # Empty if it was made by command or from Python.
    created_by = models.CharField(max_length=256, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    last_used_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["ledger", "name"],
                condition=models.Q(revoked_at=None),
                name="one_working_token_per_name",
            )
        ]

    def __str__(self) -> str:
        return TOKEN_ACTOR + self.name

    @staticmethod
    def digest_of(secret: str) -> str:
        # A secret is 256 random bits, so a slow hash would add nothing but latency.
        return hashlib.sha256(secret.encode()).hexdigest()


def parse_rate(rate: str) -> tuple[int, timedelta]:
    if not (match := _RATE.fullmatch(rate)):
        raise InvalidError(f"{rate!r} should be a count per s, m, h or d, such as 600/m.", field="rate_limit")
    return int(match[1]), timedelta(seconds=_SECONDS[match[2][0]])
