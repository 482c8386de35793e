"""Says what became of each row that did not simply become a memory."""

from collections.abc import Iterator
from dataclasses import dataclass

from memory.curation import only_proposes
from memory.transfer.importing.parsed_files import Place, Problem
from memory.transfer.importing.planning import Plan


@dataclass(frozen=True)
class Change:
    """A stored memory that a sync replaces or archives."""

    memory_id: str
    subject: str
    before: str
    # These are empty if it is gone from the files.
    after: str = ""
    place: str = ""
    # A draft can only propose to replace a verified memory.
    awaits_an_editor: bool = False


def merged_and_skipped(plan: Plan) -> tuple[tuple[Problem, ...], tuple[Problem, ...]]:
    """The rows that repeat an earlier row, and those that the ledger already has."""
    merged, skipped, first_places = [], [], dict[str, Place]()
    for row, incoming in plan.rows:
        if incoming.id not in plan.new:
            skipped.append(Problem(row.place, f"is already in the ledger, as {incoming.id}"))
        elif incoming.id in first_places:
            merged.append(Problem(row.place, f"says the same as {first_places[incoming.id]}"))
        else:
            first_places[incoming.id] = row.place
    return tuple(merged), tuple(skipped)


def replacements(plan: Plan) -> Iterator[Change]:
    for one in plan.replaced:
        new, old = one.row.memory, one.old
        waits = only_proposes(new.status, old.status)
        yield Change(old.id, new.subject, old.content, new.content, str(one.row.place), waits)


def removals(plan: Plan) -> Iterator[Change]:
    return (Change(old.id, old.subject, old.content) for old in plan.archived)
