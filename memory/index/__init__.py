"""Each ledger in memory, ready to search: its terms, fields and vectors, and who may see which memory."""

from memory.index.cache import (
    catch_up_indexes,
    current_index,
    drop_indexes,
    embed_backlogs,
    embeds_in_background,
    held_bytes,
)
from memory.index.embeddings import (
    embed_and_store,
    embedded_by_another_model,
    ensure_vectors,
    make_embeddings,
    passages_of,
    save_embeddings,
    stored_vectors,
)
from memory.index.index import Entry, Index, metadata_pairs
from memory.index.loading import entries_of, next_waiting, with_vectors
from memory.index.past import index_as_of
from memory.index.vectors import NO_SLOTS, STORED_AS, Mask, Slots, highest
from memory.index.visibility import VisibleMemories, visible_beside, visible_to_user

__all__ = [
    "NO_SLOTS",
    "STORED_AS",
    "Entry",
    "Index",
    "Mask",
    "Slots",
    "VisibleMemories",
    "catch_up_indexes",
    "current_index",
    "drop_indexes",
    "embed_and_store",
    "embed_backlogs",
    "embedded_by_another_model",
    "embeds_in_background",
    "ensure_vectors",
    "entries_of",
    "held_bytes",
    "highest",
    "index_as_of",
    "make_embeddings",
    "metadata_pairs",
    "next_waiting",
    "passages_of",
    "save_embeddings",
    "stored_vectors",
    "visible_beside",
    "visible_to_user",
    "with_vectors",
]
