"""The reader's word on whether two memories under one subject disagree."""

import hashlib

import numpy as np

from memory.encoders.cores import side_by_side
from memory.retrieval.index import Entry, Index
from memory.retrieval.semantic.models import Models
from memory.retrieval.vectors import Slots
from memory.text.disagreement import takes_many_values
from memory.text.foreign import is_foreign
from memory.text.passages import LEFT_WHOLE

NEAREST_READ = 3
MIN_COSINE = 0.65
# The margin that makes a conflict. A false one withholds true memories, so a pair that the
# word rule does not also flag needs more.
MARGIN_WITH_THE_WORDS, MARGIN_ALONE = -1.0, 2.5
MARGINS_KEPT = 100_000

# By digest, so that a forgotten memory's text does not stay behind in it.
_margins: dict[bytes, float] = {}


def can_judge(index: Index, entry: Entry, models: Models) -> bool:
    content = entry.memory.content
    readable = index.language == "english" and not is_foreign(content, models.embedder.dictionary)
    return readable and len(content) <= LEFT_WHOLE


def contradicted_by_meaning(
    index: Index, entry: Entry, peers: Slots, by_words: list[Entry], models: Models
) -> list[Entry]:
    """Those of `by_words` that the reader does not clear, and near peers that it is sure of."""
    unjudged = [peer for peer in by_words if not can_judge(index, peer, models)]
    near = [
        peer
        for peer in _nearest(index, entry, peers)
        if can_judge(index, peer, models) and not takes_many_values(entry.memory.content, peer.memory.content)
    ]
    needed = {peer.memory.id: (peer, MARGIN_ALONE) for peer in near}
    needed |= {peer.memory.id: (peer, MARGIN_WITH_THE_WORDS) for peer in by_words if peer not in unjudged}
    pairs = list(needed.values())
    margins = side_by_side(lambda pair: _margin(entry, pair[0], models), pairs)
    return unjudged + [peer for (peer, least), margin in zip(pairs, margins, strict=True) if margin >= least]


def _nearest(index: Index, entry: Entry, peers: Slots) -> list[Entry]:
    # There are none in PostgreSQL if it was forgotten a moment ago.
    vectors = index.vectors.of(index.slots[entry.memory.id])
    among = np.zeros(len(index), np.bool_)
    among[peers] = True
    cosines = index.vectors.closest(vectors[0], among, NEAREST_READ) if len(vectors) else {}
    return [index.at(slot) for slot, cosine in cosines.items() if cosine >= MIN_COSINE]


def _margin(first: Entry, second: Entry, models: Models) -> float:
    subject = min(first.memory.subject, second.memory.subject)
    texts = sorted([first.memory.content, second.memory.content])
    key = hashlib.sha256("\0".join([subject, *texts]).encode()).digest()
    if (margin := _margins.get(key)) is None:
        if len(_margins) >= MARGINS_KEPT:
            _margins.clear()
        margin = _margins[key] = models.reader.conflict_margin(subject, *texts)
    return margin
