from datetime import timedelta

from django.db import models

SUBMISSIONS_KEPT = timedelta(hours=1)


class Submission(models.Model):
    """A form that was sent, so that sending it again does nothing twice. It holds none of the form's text."""

    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)
    finished = models.BooleanField(default=False)
    # Where it led, and the level and text of each message that it gave.
    location = models.TextField(blank=True)
    messages = models.JSONField(default=list)

    def __str__(self) -> str:
        return self.digest
