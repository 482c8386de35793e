from memory.models.conflicts import OpenConflict
from memory.models.embeddings import Embedding
from memory.models.history import Change, Forgetting, Revision, SettingsChange
from memory.models.labels import Judgement, Label
from memory.models.ledgers import Ledger, Member, Role
from memory.models.memories import Evidence, Link, Memory
from memory.models.recalls import LoggedFinding, RecallLog
from memory.models.tokens import Scope, Token

__all__ = [
    "Change",
    "Embedding",
    "Evidence",
    "Forgetting",
    "Judgement",
    "Label",
    "Ledger",
    "Link",
    "LoggedFinding",
    "Member",
    "Memory",
    "OpenConflict",
    "RecallLog",
    "Revision",
    "Role",
    "Scope",
    "SettingsChange",
    "Token",
]
