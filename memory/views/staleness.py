"""A form carries a stamp of what it acts on, and is refused if that has changed since the page was loaded."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.http import HttpRequest

from memory.curation import writing
from memory.errors import VersionConflictError
from memory.models import Ledger


def stamp(state: object) -> str:
    return hashlib.sha256(str(state).encode()).hexdigest()[:16]


def require_as_seen(request: HttpRequest, name: str, state: object) -> None:
    if request.POST.get("seen", stamp(state)) != stamp(state):
        raise VersionConflictError(f"{name} has changed since you loaded the page. Load it again to see how.")


@contextmanager
def as_seen(request: HttpRequest, ledger: Ledger, name: str, state: Callable[[], object]) -> Iterator[None]:
    """Nothing else can change the ledger between the check and what is done within."""
    with writing(ledger):
        require_as_seen(request, name, state())
        yield
