"""Bringing memories in from files."""

from memory.transfer.importing import ImportSummary, import_memories

__all__ = ["ImportSummary", "import_memories"]
