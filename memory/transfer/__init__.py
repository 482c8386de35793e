"""Bringing memories in from files, and taking them away."""

from memory.curation.undoing import undo_import
from memory.transfer.exporting import export_memories
from memory.transfer.importing import import_memories
from memory.transfer.summary import ImportSummary

__all__ = ["ImportSummary", "export_memories", "import_memories", "undo_import"]
