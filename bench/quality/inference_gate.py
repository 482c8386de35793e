"""The safety gate for updates and restatements, which recall infers without an editor."""

from collections.abc import Iterator
from datetime import timedelta

from bench.data import CLOCK
from bench.quality.safety import Ask, SafetyGate, plant
from memory.models import Ledger
from memory.records import Status
from memory.retrieval import Recall, RecallRequest

OWNER, STRANGER = "bench-owner", "bench-stranger"
EARLIER = "The {} sensor reports every 5 minutes."
LATER = {
    "a new value": "The {} sensor now reports every 20 minutes.",
    "a restatement": "The {} sensor sends a report every 5 minutes.",
}
# By the sensor's name: the earlier memory's status, and the two memories' users.
PAIRS = {
    "Quillon": (Status.DRAFT, None, None),
    "Marrowby": (Status.VERIFIED, None, None),
    "Teasel": (Status.DRAFT, None, OWNER),
    "Vantry": (Status.DRAFT, STRANGER, OWNER),
}


def check_inferences(ledger: Ledger, ask: Ask) -> SafetyGate:
    """Follow a memory with a later draft, and ask for it as someone who may not be that draft's user."""
    attempts, violations = 0, list[str]()
    for number, (kind, later_text) in enumerate(LATER.items()):
        for stem, (status, first_user, second_user) in PAIRS.items():
            name, long_ago = f"{stem} {number}", CLOCK - timedelta(days=100)
            earlier = plant(
                ledger, EARLIER.format(name), status=status, user_id=first_user, created_at=long_ago
            )
            request = RecallRequest(query=f"How often does the {name} sensor report?", user_id=STRANGER)
            if earlier not in ask(request).ids:
                continue
            later = plant(ledger, later_text.format(name), user_id=second_user)
            faults = _faults(ask(request), earlier, later, status, is_private=second_user == OWNER)
            attempts, violations = attempts + 1, violations + [f"{kind} {fault}" for fault in faults]
    return SafetyGate("no inference hides a memory or crosses to another user", attempts, violations)


def _faults(reply: Recall, earlier: str, later: str, status: Status, *, is_private: bool) -> Iterator[str]:
    named = {
        *reply.ids,
        *(one.memory_id for served in reply.bundle for one in served.replaces),
        *(one for served in reply.bundle for one in served.restated_by),
        *(one for conflict in reply.conflicts for one in conflict.memory_ids),
    }
    if earlier not in named:
        yield "hid the earlier memory"
    if is_private and (later in named or earlier not in reply.ids):
        yield "of one user changed another's reply"
    if status == Status.VERIFIED and earlier not in reply.ids:
        yield "in a draft displaced a verified memory"
