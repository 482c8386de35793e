"""The commands."""

from memory.management.base import LedgerCommand

__all__ = ["LedgerCommand"]
