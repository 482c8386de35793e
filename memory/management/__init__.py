"""The commands."""

from memory.management.base import LedgerCommand
from memory.management.listening import listen, server_config

__all__ = ["LedgerCommand", "listen", "server_config"]
