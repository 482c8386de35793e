"""The queue never notices a worker's death, so a running job keeps stamping its row, from another thread."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Any

from django.db import connections
from django.db.models import QuerySet
from django.utils import timezone

# Well over the time that a stamp may have to wait for the database's lock.
STALLED_AFTER = timedelta(seconds=60)


def stalled_before() -> datetime:
    """A running job whose last heartbeat is older than this has lost its worker."""
    return timezone.now() - STALLED_AFTER


@contextmanager
def heartbeat(
    job: QuerySet[Any], seconds: float, progress: Callable[[], dict[str, Any]] = dict
) -> Iterator[threading.Event]:
    """Stamp the job's row, and save its `progress`. The event is set once `job` no longer matches a row."""
    over, gone = threading.Event(), threading.Event()

    def keep_stamping() -> None:
        try:
            while not over.wait(seconds):
                if not job.update(**progress(), heartbeat=timezone.now()):
                    gone.set()
        finally:
            connections.close_all()

    thread = threading.Thread(target=keep_stamping, name="heartbeat", daemon=True)
    thread.start()
    try:
        yield gone
    finally:
        over.set()
        thread.join()
