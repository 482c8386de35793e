"""Runs the job worker beside the server, and starts it again if it dies."""

import logging
import subprocess
import sys
import threading
import time

logger = logging.getLogger(__name__)

SECONDS_BEFORE_RESTART = 2


def keep_worker_running() -> None:
    threading.Thread(target=_supervise, name="worker-supervisor", daemon=True).start()


def _supervise() -> None:
    command = [sys.executable, "-m", "django", "worker", "--until-input-closes"]
    while True:
        # The pipe closes however the server ends, even by SIGKILL, so the worker is never orphaned.
        with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True) as worker:
            logger.warning("The job worker stopped with status %s; starting another.", worker.wait())
        time.sleep(SECONDS_BEFORE_RESTART)
