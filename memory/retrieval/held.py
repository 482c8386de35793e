"""Reads what a session's working set holds. `memory.agent` writes it."""

from dataclasses import dataclass
from datetime import datetime

from memory.models import Ledger, WorkingEntry
from memory.retrieval.score import Score

FADE_PER_TURN = 0.8


@dataclass(frozen=True, slots=True)
class Held:
    memory_id: str
    # Turns since it was last a match, with its activation and the span that answered then.
    idle_turns: int
    activation: float
    span: tuple[int, int] | None

    @property
    def tree(self) -> Score:
        fade = Score.of(
            "power",
            "fade",
            "Fade",
            Score.leaf("per_turn", "Per turn", FADE_PER_TURN),
            Score.leaf("idle_turns", "Turns since it was a match", self.idle_turns),
        )
        promoted = Score.leaf("promoted", "Activation when it was last a match", self.activation)
        return Score.of("product", "activation", "Activation", promoted, fade)


def held_by(ledger: Ledger, session_key: str | None, user_id: str | None, now: datetime) -> list[Held]:
    """The latest match first."""
    if not session_key:
        return []
    entries = WorkingEntry.objects.filter(
        working_set__ledger=ledger,
        working_set__session_key=session_key,
        working_set__user_id=user_id or "",
        working_set__expires_at__gt=now,
    )
    return [
        Held(memory_id, current - turn, activation, (span[0], span[1]) if span else None)
        for memory_id, current, turn, activation, span in entries.values_list(
            "memory__public_id", "working_set__turn", "turn", "activation", "span"
        )
    ]
