from django.db import models

from memory.db import stalled_before


class State(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    FINISHED = "finished"
    CANCELLED = "cancelled"
    FAILED = "failed"


class BenchRun(models.Model):
    """A run of a shipped suite, started from the dashboard. It holds nothing of any user's ledger."""

    suite = models.CharField(max_length=64)
    profile = models.CharField(max_length=16)
    settings = models.JSONField(default=dict)
    started_by = models.CharField(max_length=256)
    created_at = models.DateTimeField(auto_now_add=True)
    state = models.CharField(max_length=16, choices=State, default=State.QUEUED)
    heartbeat = models.DateTimeField(null=True)
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField()
    # The untouched half's figures so far.
    figures = models.JSONField(default=dict)
    summary = models.JSONField(null=True)
    error = models.TextField(blank=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"Run {self.pk}: {self.suite}, {self.profile}"

    @property
    def is_active(self) -> bool:
        return self.state in (State.QUEUED, State.RUNNING)

    @classmethod
    def fail_stalled(cls) -> None:
        stalled = cls.objects.filter(state=State.RUNNING, heartbeat__lt=stalled_before())
        if stalled.exists():
            stalled.update(state=State.FAILED, error="The worker stopped before the run finished.")


class CaseResult(models.Model):
    run = models.ForeignKey(BenchRun, models.CASCADE, related_name="cases")
    case_id = models.CharField(max_length=64)
    half = models.CharField(max_length=16)
    query = models.TextField()
    relevant_ids = models.JSONField()
    verdict = models.CharField(max_length=16)
    right = models.BooleanField()
    # Kept for failures only, since the ledger that would explain them is gone when the run ends.
    trace = models.JSONField(null=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.case_id
