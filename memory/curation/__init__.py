"""The one write path. Each change to a memory is one transaction, with its history and the journal."""

from memory.curation.adding import add_memories, add_memory
from memory.curation.editing import archive_memory, edit_memory, verify_memory
from memory.curation.forgetting import forget_memory, forget_user
from memory.curation.inputs import MemoryChanges, NewMemory
from memory.curation.ledgers import configure_ledger, create_ledger, get_ledger
from memory.curation.linking import link_memories, unlink_memories
from memory.curation.members import set_member
from memory.curation.outcomes import Correcting, Reinforcing, correct, reinforce
from memory.curation.receipts import Receipt
from memory.curation.tokens import create_token, revoke_token

__all__ = [
    "Correcting",
    "MemoryChanges",
    "NewMemory",
    "Receipt",
    "Reinforcing",
    "add_memories",
    "add_memory",
    "archive_memory",
    "configure_ledger",
    "correct",
    "create_ledger",
    "create_token",
    "edit_memory",
    "forget_memory",
    "forget_user",
    "get_ledger",
    "link_memories",
    "reinforce",
    "revoke_token",
    "set_member",
    "unlink_memories",
    "verify_memory",
]
