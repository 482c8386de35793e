"""Memories from chat messages: what was said, word for word, and facts that a language model draws from it.

`__all__` is the public surface. The other names are for the project's own packages, and may change.
"""

from memory.conversations.messages import ROLES, Conversation, Message
from memory.conversations.storing import StoredConversation, add_conversation
from memory.conversations.turns import drafts_of, why_left_out

__all__ = ["Conversation", "StoredConversation", "add_conversation"]
