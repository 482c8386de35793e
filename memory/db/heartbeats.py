"""The job queue cannot detect a dead worker, so a thread regularly writes the time to a running job's row."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Any

from django.db import DatabaseError, connections
from django.db.models import QuerySet
from django.utils import timezone

logger = logging.getLogger(__name__)

# This is well over the time that a heartbeat may wait for the database's lock.
STALLED_AFTER = timedelta(seconds=60)


def stalled_before() -> datetime:
    """A running job whose last heartbeat is older than this has lost its worker."""
    return timezone.now() - STALLED_AFTER


@contextmanager
def heartbeat(
    job: QuerySet[Any], seconds: float, progress: Callable[[], dict[str, Any]] = dict
) -> Iterator[threading.Event]:
    """Save the time and `progress` every few seconds. The event is set once `job` no longer matches a row."""
    finished, gone = threading.Event(), threading.Event()

    def send_heartbeats() -> None:
        try:
            while not finished.wait(seconds):
                try:
                    if not job.update(**progress(), heartbeat=timezone.now()):
                        gone.set()
                except DatabaseError as error:
                    logger.warning("A heartbeat could not be saved, and will be sent again. %s", error)
                    # The connection may be broken, and the next query opens a new one.
                    connections.close_all()
        finally:
            connections.close_all()

    thread = threading.Thread(target=send_heartbeats, name="heartbeat", daemon=True)
    thread.start()
    try:
        yield gone
    finally:
        finished.set()
        thread.join()
