from django.conf import settings
from django.db import models


class Ledger(models.Model):
    name = models.SlugField(max_length=64, unique=True)
    # Only settings that someone chose are stored, so that the others follow the defaults of later releases.
    settings = models.JSONField(default=dict)
    # The last journal row that was checked for conflicts, and the language and engine version that checked
    # it.
    conflicts_checked_to = models.BigIntegerField(default=0)
    conflicts_checked_with = models.CharField(max_length=128, default="")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class Role(models.TextChoices):
    """In rising order: each role includes the ones before it."""

    REVIEWER = "reviewer"
    EDITOR = "editor"
    ADMIN = "admin"


class Member(models.Model):
    ledger = models.ForeignKey(Ledger, models.CASCADE, related_name="members")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=16, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["ledger", "user"], name="one_role_per_member")]

    def __str__(self) -> str:
        return f"{self.user} ({self.role} of {self.ledger})"
