"""How far a memory can be trusted, whatever was asked and however old it is."""

from memory.records import MemoryRecord, MemoryType, Status
from memory.score import Score

DRAFT_TRUST = 0.55
CONFIDENCE_FLOOR = 0.05
BONUS_PER_EVIDENCE = 0.05
EVIDENCE_CAP = 1.25
AUTHORITY_BONUS = 1.1
AUTHORITATIVE_TYPES = {MemoryType.DECISION, MemoryType.ARCHITECTURE}


def provenance(memory: MemoryRecord) -> Score:
    verified = memory.status == Status.VERIFIED
    factors = [
        Score.leaf("status", f"Status: {memory.status}", 1 if verified else DRAFT_TRUST),
        Score.leaf("confidence", "Confidence", max(memory.confidence, CONFIDENCE_FLOOR)),
    ]
    if rows := len(memory.evidence):
        bonus = min(1 + BONUS_PER_EVIDENCE * rows, EVIDENCE_CAP)
        factors.append(Score.leaf("evidence", f"Rows of evidence: {rows}", bonus))
    if verified and memory.type in AUTHORITATIVE_TYPES:
        factors.append(Score.leaf("authority", f"Verified {memory.type}", AUTHORITY_BONUS))
    earned = Score.of("product", "earned", "Earned", *factors)
    return Score.of("min", "provenance", "Provenance", earned, Score.leaf("cap", "Cap", 1))
