from memory.models.embeddings import Embedding
from memory.models.history import Change, Forgetting, Revision
from memory.models.ledgers import Ledger, Member, Role
from memory.models.memories import Evidence, Link, Memory
from memory.models.recalls import LoggedFinding, RecallLog
from memory.models.tokens import Scope, Token

__all__ = [
    "Change",
    "Embedding",
    "Evidence",
    "Forgetting",
    "Ledger",
    "Link",
    "LoggedFinding",
    "Member",
    "Memory",
    "RecallLog",
    "Revision",
    "Role",
    "Scope",
    "Token",
]
