import hashlib
import json

from django.utils import timezone

from memory.curation.inputs import NewMemory
from memory.errors import IdTakenError
from memory.models import Ledger, Memory
from memory.records import MemoryRecord
from memory.text import squash


def fingerprint(memory: NewMemory | Memory | MemoryRecord) -> str:
    identity = [squash(memory.content), squash(memory.subject), memory.user_id or ""]
    return hashlib.sha256(json.dumps(identity).encode()).hexdigest()


def find_duplicate(ledger: Ledger, new: NewMemory) -> Memory | None:
    """Return the stored memory that this write repeats, if any.

    Raise if its id belongs to a different one.
    """
    if new.id is not None:
        known = ledger.memories.filter(public_id=new.id).first()
        if known:
            require_same(known, new)
        return known
    now = timezone.now()
    repeats = ledger.memories.repeatable().filter(fingerprint=fingerprint(new))
    return next((memory for memory in repeats if memory.record().is_live(now)), None)


def require_same(known: Memory | NewMemory, new: NewMemory) -> None:
    if (known.content, known.user_id) != (new.content, new.user_id):
        raise IdTakenError(
            f"{new.id!r} already names another memory; edit or supersede that one.", field="id"
        )
