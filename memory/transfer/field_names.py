"""Matches field names in any case or spacing. Missing "User ID" would import a private memory as shared."""

import unicodedata
from functools import lru_cache

from memory.curation import ImportedHistory, NewMemory

FILE_ONLY = ("age_hours", "links", "superseded_by", "schema")
CONTENT_NAMES = {"content", "memory", "text"}


@lru_cache(maxsize=1000)
def letters_of(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).lower()))


_FIELDS = {
    letters_of(name): name for name in (*NewMemory.model_fields, *ImportedHistory.model_fields, *FILE_ONLY)
}


def canonical_name(name: str) -> str | None:
    return _FIELDS.get(letters_of(name))
