"""A memory as history stores it. Old snapshots are not migrated, so every format must stay readable."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from memory.errors import InvalidError
from memory.models.memories import COLUMN_FIELDS, Memory
from memory.records import RECORD_JSON, MemoryRecord

Snapshot = dict[str, Any]

# Each link makes a snapshot, so keeping them all would take room by the square of their number.
LATEST_LINKS_KEPT = 16

# Each turns a snapshot into the next format, starting from 1. Add one when a field is renamed or changes its
# meaning. A new field needs none, since an older snapshot gets its column's default, as the older rows did.
UPGRADES: list[Callable[[Snapshot], Snapshot]] = []
_DEFAULTED = [column for column in Memory._meta.fields if column.has_default() or column.blank or column.null]


def write_snapshot(record: MemoryRecord) -> Snapshot:
    kept = replace(record, links=record.links[-LATEST_LINKS_KEPT:])
    return {**RECORD_JSON.dump_python(kept, mode="json"), "format": len(UPGRADES) + 1}


def may_lack_links(snapshot: MemoryRecord) -> bool:
    return len(snapshot.links) == LATEST_LINKS_KEPT


def read_snapshot(snapshot: Mapping[str, Any]) -> MemoryRecord:
    # The first release wrote no format.
    fields, written_in = dict(snapshot), snapshot.get("format", 1)
    if type(written_in) is not int or not 1 <= written_in <= len(UPGRADES) + 1:
        raise InvalidError(
            f"has the format {written_in!r}, which this version of EMR cannot read. Upgrade it."
        )
    for upgrade in UPGRADES[written_in - 1 :]:
        fields = upgrade(fields)
    missing = {
        one.name: one.get_default()
        for one in _DEFAULTED
        if one.name not in fields and one.name in COLUMN_FIELDS
    }
    return RECORD_JSON.validate_python(missing | fields)
