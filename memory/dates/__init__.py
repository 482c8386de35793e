"""Reads times out of English text: the one that a query asks about, and the ones that a memory tells of."""

from memory.dates.of_memory import MemoryTime, date_memory, widest_time
from memory.dates.of_query import AskedTime, Order, has_no_topic, read_time
from memory.dates.period import Period
from memory.dates.tense import Tense, tense_of

__all__ = [
    "AskedTime",
    "MemoryTime",
    "Order",
    "Period",
    "Tense",
    "date_memory",
    "has_no_topic",
    "read_time",
    "tense_of",
    "widest_time",
]
