"""SQLite overwrites deleted rows in its main file, but the write-ahead log holds them until it is emptied.

That cannot happen while another connection reads. So each deletion leaves an empty marker file beside the
database, and whichever process next empties the log removes the markers.
"""

import logging
import threading
import time
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from django.db import DatabaseError, connection, transaction

logger = logging.getLogger(__name__)

# Every writer waits while a checkpoint does, so it waits only as long as an ordinary query takes.
CHECKPOINT_WAIT_MS = 150
SECONDS_BETWEEN_ATTEMPTS = 1
ERASURE_WAITS = (
    "The text is out of recall. Another program is reading the database, so SQLite's write-ahead log still "
    "holds it. A running server erases it within seconds of that program's leaving."
)


def erase_deleted_rows() -> None:
    """Call it within the transaction that deletes, so that a crash after the commit leaves the marker."""
    if connection.vendor == "sqlite":
        Path(f"{connection.settings_dict['NAME']}-erase-{uuid4().hex}").touch()
        transaction.on_commit(_erase_or_warn, robust=True)


def erasure_is_pending() -> bool:
    return bool(_markers())


def finish_erasures() -> None:
    # They are listed first, since a later marker's deletion may come after this checkpoint.
    if (markers := _markers()) and not connection.in_atomic_block and _empty_the_log():
        for marker in markers:
            marker.unlink(missing_ok=True)


def keep_finishing_erasures() -> None:
    threading.Thread(target=_keep_trying, name="finish-erasures", daemon=True).start()


def _keep_trying() -> None:
    while True:
        with suppress(DatabaseError, OSError):
            finish_erasures()
        time.sleep(SECONDS_BETWEEN_ATTEMPTS)


def _erase_or_warn() -> None:
    finish_erasures()
    if erasure_is_pending():
        logger.warning(ERASURE_WAITS)


def _markers() -> list[Path]:
    if connection.vendor != "sqlite":
        return []
    database = Path(connection.settings_dict["NAME"])
    return [one for one in database.parent.iterdir() if one.name.startswith(f"{database.name}-erase-")]


def _empty_the_log() -> bool:
    with connection.cursor() as cursor:
        # This one takes no lock from writers, and shows whether a reader still needs part of the log.
        _, logged, copied = cursor.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
        if copied < logged and _is_held_back(copied):
            return False
        [usual_wait] = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout = {CHECKPOINT_WAIT_MS}")
        try:
            is_busy, _, _ = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {usual_wait}")
    return not is_busy


def _is_held_back(copied: int) -> bool:
    """A passing query lets the checkpoint advance a moment later. An open transaction does not."""
    time.sleep(CHECKPOINT_WAIT_MS / 1000)
    with connection.cursor() as cursor:
        _, logged, copied_now = cursor.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
    return bool(copied == copied_now < logged)
