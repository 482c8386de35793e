"""Memories from chat messages: what was said, word for word, and facts that a language model draws from it.

`__all__` is the public surface. The other names are for the project's own packages, and may change.
"""

from memory.conversations.messages import ROLES, Conversation
from memory.conversations.storing import StoredConversation, add_conversation
from memory.conversations.turns import LeftOut, read_turns

__all__ = ["Conversation", "StoredConversation", "add_conversation"]
