"""Markdown and plain notes. Each paragraph, bullet, piece of code and row of a table becomes a memory."""

from memory.transfer.importing.formats.markdown.reading import NAME, Origin, looks_like, read

__all__ = ["NAME", "Origin", "looks_like", "read"]
