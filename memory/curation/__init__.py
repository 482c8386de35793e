"""The one write path. Each change to a memory is one transaction, with its history and the journal.

`__all__` is the public surface. The other names are for the project's own packages, and may change.
"""

from memory.curation.adding import add_memories, add_memory, insert_memory, new_id
from memory.curation.bulk import IncomingLink, IncomingMemory, store_links, store_memories
from memory.curation.changed_values import ChainedValue, value_chain
from memory.curation.confirming import Decision, SeenPair, decide_pairs
from memory.curation.displacing import archive_for_sync, displaced_by_syncs, note_replaced
from memory.curation.duplicates import fingerprint, require_same
from memory.curation.editing import archive_memory, edit_memory, restore_revision, verify_memory
from memory.curation.forgetting import forget_draft, forget_memory, forget_user
from memory.curation.imported_history import (
    ImportedCorrection,
    ImportedHistory,
    ImportedReinforcement,
    ImportedRevision,
)
from memory.curation.inputs import (
    MAX_CONTENT_LENGTH,
    Content,
    MemoryChanges,
    MemoryId,
    NewEvidence,
    NewMemory,
    Note,
    Tags,
)
from memory.curation.inspection import database_damage, inspect_ledger
from memory.curation.journal import writing
from memory.curation.labelling import Feedback, keep_recall, label_of, label_recall, remove_label
from memory.curation.ledgers import (
    check_ledger_name,
    configure_ledger,
    create_ledger,
    delete_ledger,
    find_ledger,
    get_ledger,
    rename_ledger,
)
from memory.curation.link_rules import check_ends
from memory.curation.linking import SYMMETRIC, link_memories, unlink_memories
from memory.curation.members import find_account, invite_member, set_member
from memory.curation.outcomes import (
    Correcting,
    Reinforced,
    Reinforcing,
    correct,
    dismiss_corrections,
    reinforce,
    request_forgetting,
)
from memory.curation.queues import fill_queues, inferred_pairs, open_conflicts, unchecked_changes
from memory.curation.receipts import Receipt, issue_receipt, relations_of
from memory.curation.settling import keep_both, keep_one, replace_both, verify_in_place_of
from memory.curation.superseding import latest_successor, only_proposes
from memory.curation.tokens import (
    TokenFields,
    create_token,
    note_token_use,
    revoke_token,
    store_token,
    token_secret,
)
from memory.curation.undoing import get_import, memories_of, undo_import
from memory.curation.upserting import upsert_memory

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
