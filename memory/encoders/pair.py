import os
from contextlib import nullcontext
from dataclasses import dataclass

from django.conf import settings
from filelock import FileLock

from memory.encoders.embedder import Embedder
from memory.encoders.files import ENGLISH
from memory.encoders.reader import Reader
from memory.errors import UnavailableError


@dataclass(frozen=True)
class Encoders:
    embedder: Embedder
    reader: Reader


def load_encoders() -> Encoders:
    """Load both models, downloading and building what is missing."""
    folder = settings.MODEL_DIR
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # One process downloads while the others wait. A read-only folder needs no such turn.
        with FileLock(folder / "models.lock") if os.access(folder, os.W_OK) else nullcontext():
            return Encoders(Embedder(ENGLISH), Reader(ENGLISH))
    except OSError as error:
        raise UnavailableError(f"Cannot use {error.filename or folder}: {error.strerror}.") from error
