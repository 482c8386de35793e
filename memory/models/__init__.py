from memory.models.conflicts import InferredPair, OpenConflict
from memory.models.displacements import Displacement
from memory.models.embeddings import Embedding
from memory.models.history import Change, Forgetting, Revision, SettingsChange
from memory.models.imports import Import, ImportState, Upload, sources_of
from memory.models.labels import Judgement, Label
from memory.models.ledgers import Ledger, Member, Role
from memory.models.memories import CHUNK, Evidence, Link, Memory, MemoryQuerySet, chunked
from memory.models.outcomes import Correction, Reinforcement
from memory.models.recalls import KEPT_FOR_GOOD, LoggedFinding, RecallLog, rows_of_user
from memory.models.snapshots import may_lack_links, read_snapshot, write_snapshot
from memory.models.submissions import SUBMISSIONS_KEPT, Submission
from memory.models.tokens import TOKEN_ACTOR, Scope, Token, parse_rate
from memory.models.turns import SeenTurn
from memory.models.working_sets import WorkingEntry, WorkingSet

__all__ = [
    "CHUNK",
    "KEPT_FOR_GOOD",
    "SUBMISSIONS_KEPT",
    "TOKEN_ACTOR",
    "Change",
    "Correction",
    "Displacement",
    "Embedding",
    "Evidence",
    "Forgetting",
    "Import",
    "ImportState",
    "InferredPair",
    "Judgement",
    "Label",
    "Ledger",
    "Link",
    "LoggedFinding",
    "Member",
    "Memory",
    "MemoryQuerySet",
    "OpenConflict",
    "RecallLog",
    "Reinforcement",
    "Revision",
    "Role",
    "Scope",
    "SeenTurn",
    "SettingsChange",
    "Submission",
    "Token",
    "Upload",
    "WorkingEntry",
    "WorkingSet",
    "chunked",
    "may_lack_links",
    "parse_rate",
    "read_snapshot",
    "rows_of_user",
    "sources_of",
    "write_snapshot",
]
