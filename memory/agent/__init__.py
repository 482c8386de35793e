"""What an agent builds on recall: a working set, its consolidation, and an answer that does not invent.

`__all__` is the public surface. The other names are for the project's own packages, and may change.
"""

from memory.agent.answering import Answer, answer
from memory.agent.consolidation import consolidate
from memory.agent.excitation import Excitation, ExciteRequest, excite
from memory.agent.working_set import WorkingSetState, clear_working_set, read_working_set

__all__ = [
    "Answer",
    "Excitation",
    "ExciteRequest",
    "WorkingSetState",
    "answer",
    "clear_working_set",
    "consolidate",
    "excite",
    "read_working_set",
]
