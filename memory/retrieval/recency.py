import math
from datetime import datetime, timedelta

from memory.records import MemoryRecord, MemoryType
from memory.retrieval.score import Score

HOUR = timedelta(hours=1)
RECENCY_FLOOR = 0.25
DECAY_PER_HOUR = {
    MemoryType.ARCHITECTURE: 0.0008,
    MemoryType.DECISION: 0.004,
    MemoryType.PREFERENCE: 0.006,
    MemoryType.FACT: 0.012,
    MemoryType.RESEARCH: 0.012,
    MemoryType.TASK: 0.03,
}


def recency(memory: MemoryRecord, now: datetime) -> Score:
    """Order by age without ever erasing: a year-old fact is no less true."""
    hours = max((now - memory.created_at) / HOUR, 0)
    decayed = math.exp(-DECAY_PER_HOUR[memory.type] * hours)
    return Score.of(
        "max",
        "recency",
        "Recency",
        Score.leaf("decay", f"Decay after {hours:,.0f} h as {memory.type}", decayed),
        Score.leaf("floor", "Floor", RECENCY_FLOOR),
    )
