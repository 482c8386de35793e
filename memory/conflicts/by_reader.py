"""The reader's word on whether two memories under one subject disagree."""

import hashlib
import threading

import numpy as np
from cachetools import LRUCache, cached

from memory.conflicts.by_words import takes_many_values
from memory.encoders import Encoders, Reader, parallel_map
from memory.index import Entry, Index, Slots
from memory.text import LEFT_WHOLE, is_foreign

NEAREST_READ = 3
MIN_COSINE = 0.65
# The margin that makes a conflict. A false one withholds true memories, so a pair that the
# word rule does not also flag needs more.
MARGIN_WITH_THE_WORDS, MARGIN_ALONE = -1.0, 1.5
MARGINS_KEPT = 100_000

# By digest, so that a forgotten memory's text does not stay behind in it.
_margins: LRUCache[bytes, float] = LRUCache(MARGINS_KEPT)


def review_by_reader(
    encoders: Encoders, index: Index, entry: Entry, peers: Slots, by_words: list[Entry]
) -> list[Entry]:
    """Those of `by_words` that the reader does not clear, and near peers that it is sure of."""

    def can_judge(one: Entry) -> bool:
        content = one.memory.content
        readable = index.language == "english" and not is_foreign(content, encoders.embedder.dictionary)
        return readable and len(content) <= LEFT_WHOLE

    if not can_judge(entry):
        return by_words
    unjudged = [peer for peer in by_words if not can_judge(peer)]
    near = [
        peer
        for peer in _nearest(index, entry, peers)
        if can_judge(peer) and not takes_many_values(entry.memory.content, peer.memory.content)
    ]
    needed = {peer.memory.id: (peer, MARGIN_ALONE) for peer in near}
    needed |= {peer.memory.id: (peer, MARGIN_WITH_THE_WORDS) for peer in by_words if peer not in unjudged}
    pairs = list(needed.values())
    margins = parallel_map(lambda pair: _margin(encoders.reader, entry, pair[0]), pairs)
    return unjudged + [peer for (peer, least), margin in zip(pairs, margins, strict=True) if margin >= least]


def _nearest(index: Index, entry: Entry, peers: Slots) -> list[Entry]:
    # There are none in PostgreSQL if it was forgotten a moment ago.
    vectors = index.vectors.of(index.slots[entry.memory.id])
    among = np.zeros(len(index), np.bool_)
    among[peers] = True
    cosines = index.vectors.closest(vectors[0], among, NEAREST_READ) if len(vectors) else {}
    return [index.at(slot) for slot, cosine in cosines.items() if cosine >= MIN_COSINE]


def _texts(first: Entry, second: Entry) -> list[str]:
    return [
        min(first.memory.subject, second.memory.subject),
        *sorted([first.memory.content, second.memory.content]),
    ]


def _digest(reader: Reader, first: Entry, second: Entry) -> bytes:
    return hashlib.sha256("\0".join([reader.name, *_texts(first, second)]).encode()).digest()


@cached(_margins, key=_digest, lock=threading.Lock())
def _margin(reader: Reader, first: Entry, second: Entry) -> float:
    return reader.conflict_margin(*_texts(first, second))
