"""Which live memories cannot be true together with a given one."""

import numpy as np

from memory.records import LinkKind
from memory.retrieval.filters import View
from memory.retrieval.index import Entry
from memory.text.disagreement import denies, gives_another_value
from memory.text.terms import squash

# More like-worded memories than this under one subject are a series, such as a log, not a quarrel.
MAX_RIVAL_VALUES = 5


def find_rivals(view: View, entry: Entry) -> list[Entry]:
    memory = entry.memory
    declared, settled = set(), {memory.id}
    for link in memory.links:
        if link.kind == LinkKind.CONTRADICTS or link.proposed:
            declared.add(link.other_end(memory.id))
        elif link.kind == LinkKind.COMPATIBLE:
            settled.add(link.other_end(memory.id))
    rival_ids = (declared | _disagreeing(view, entry)) - settled
    return [rival for rival in map(view.entry, sorted(rival_ids)) if rival]


def _disagreeing(view: View, entry: Entry) -> set[str]:
    index, memory = view.index, entry.memory
    shared = index.coverage(dict.fromkeys(entry.content_terms, 1.0))
    size = len(entry.content_terms)

    # The masks are a cheap first cut; the rules in `disagreement` decide.
    twins = view.visible & (shared == size) & (index.columns["content_terms"] == size) & (size > 0)
    denials = {
        other.id
        for other in (index.entries[slot].memory for slot in np.flatnonzero(twins).tolist())
        if denies(memory.content, other.content, index.language)
    }
    if not memory.subject:
        return denials

    other_values = set()
    alike = view.visible & index.mask("subject", [squash(memory.subject)]) & (2 * shared >= size)
    for slot in np.flatnonzero(alike).tolist():
        other = index.entries[slot].memory
        if gives_another_value(memory.content, other.content, index.language):
            other_values.add(other.id)
            if len(other_values) > MAX_RIVAL_VALUES:
                return denials
    return denials | other_values
