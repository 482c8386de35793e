import os
from contextlib import nullcontext
from dataclasses import dataclass

from django.conf import settings
from filelock import FileLock
from tokenizers import Tokenizer

from memory.encoders.embedder import Embedder
from memory.encoders.files import ENGLISH, Family, download
from memory.encoders.network import is_built, open_tokenizer
from memory.encoders.reader import Reader
from memory.errors import UnavailableError
from memory.text import is_foreign


@dataclass(frozen=True)
class Encoders:
    embedder: Embedder
    reader: Reader

    @property
    def knows_only_english(self) -> bool:
        return self.embedder.family is ENGLISH

    def can_read(self, text: str) -> bool:
        return not (self.knows_only_english and is_foreign(text, self.embedder.dictionary))


def are_built(family: Family) -> bool:
    """Whether loading them takes seconds, where a download may take minutes."""
    return all(map(is_built, family.models))


def load_tokenizer(family: Family) -> Tokenizer:
    """One serves the whole family, whose models share a vocabulary. The multilingual one takes 280 MB."""
    return open_tokenizer(download(family.reader, "tokenizer.json"))


def load_encoders(family: Family) -> Encoders:
    """Load both models, downloading and building what is missing."""
    folder = settings.MODEL_DIR
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # One process downloads while the others wait. A read-only folder needs no such turn.
        with FileLock(folder / f"{family.name}.lock") if os.access(folder, os.W_OK) else nullcontext():
            tokenizer = load_tokenizer(family)
            return Encoders(Embedder(family, tokenizer), Reader(family, tokenizer))
    except OSError as error:
        raise UnavailableError(f"Cannot use {error.filename or folder}: {error.strerror}.") from error
