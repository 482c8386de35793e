from memory.curation.inputs import NewMemory
from memory.errors import InvalidError
from memory.models import Memory
from memory.records import LinkKind


def check_ends(source: Memory | NewMemory, kind: LinkKind, target: Memory | NewMemory) -> None:
    if source is target or (isinstance(source, Memory) and source == target):
        raise InvalidError("a memory cannot be linked to itself.", field=kind)
    if source.user_id == target.user_id:
        return
    if kind == LinkKind.SUPERSEDES:
        raise InvalidError(
            "the two have different user_ids, so someone would lose a memory.", field="supersedes"
        )
    if source.user_id and target.user_id:
        raise InvalidError("no recall sees the memories of two users, so they cannot be linked.", field=kind)
