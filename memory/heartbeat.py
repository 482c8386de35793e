import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import connections


@contextmanager
def beating(beat: Callable[[], object], seconds: float) -> Iterator[None]:
    """The queue never notices a worker's death, so a job shows that it is alive, from another thread."""
    over = threading.Event()

    def keep_beating() -> None:
        try:
            while not over.wait(seconds):
                beat()
        finally:
            connections.close_all()

    heart = threading.Thread(target=keep_beating, name="heartbeat", daemon=True)
    heart.start()
    try:
        yield
    finally:
        over.set()
        heart.join()
