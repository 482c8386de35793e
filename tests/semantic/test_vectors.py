import random

import numpy as np
import pytest

from memory.curation import forget_memory
from memory.models import Embedding
from memory.retrieval import index_cache, vectors
from memory.retrieval.vectors import VectorTable
from tests.ledgers import ask, edit, remember


def restart():
    index_cache._follower.cache_clear()


@pytest.fixture
def embedded(models, monkeypatch):
    texts, embed = [], models.embedder.embed
    monkeypatch.setattr(models.embedder, "embed", lambda batch: texts.extend(batch) or embed(batch))
    return texts


def test_a_restart_embeds_only_the_question(ledger, embedded):
    port = remember(ledger, "The relay listens on port 3479.")
    restart()
    embedded.clear()
    assert ask(ledger, "relay port").ids == [port.id]
    assert embedded == ["relay port"]


def test_vectors_of_another_model_are_made_again_not_mixed_in(ledger, models):
    port = remember(ledger, "The relay listens on port 3479.")
    right = Embedding.objects.get().vectors
    Embedding.objects.update(model="another", vectors=(-np.frombuffer(right, "<f4")).tobytes())
    restart()
    assert ask(ledger, "relay port").ids == [port.id]
    assert Embedding.objects.values_list("model", "vectors").get() == (models.embedder.name, right)


def test_vectors_follow_the_text_and_go_with_it(ledger, embedded):
    memory = remember(ledger, "The relay listens on port 3479.")
    embedded.clear()
    edit(ledger, memory, confidence=0.9)
    edit(ledger, memory, content="Imani works as a pastry chef.")
    assert embedded == ["Imani works as a pastry chef."]
    assert ask(ledger, "What is Imani's job?").ids == [memory.id]
    forget_memory(ledger, memory.id)
    assert ask(ledger, "What is Imani's job?").verdict == "nothing"
    assert not Embedding.objects.exists()
    assert index_cache.current_index(ledger, "english").vectors.blocks == ()


def test_the_table_gives_each_slots_best_window_after_any_changes(monkeypatch):
    monkeypatch.setattr(vectors, "BLOCK_ROWS", 4)
    chance, noise = random.Random(0), np.random.default_rng(0)
    table, kept = VectorTable(), {}
    for slot in range(60):
        kept[slot] = noise.uniform(-0.5, 0.5, (chance.randint(1, 6), 3)).astype("f")
        table = table.adding({slot: kept[slot]}, slot + 1)
        if chance.random() < 0.4:
            table = table.without([gone := chance.choice(list(kept))])
            del kept[gone]
        query = noise.uniform(-0.5, 0.5, 3).astype("f")
        expected = [(kept[one] @ query).max() if one in kept else -1 for one in range(slot + 1)]
        assert table.cosines(query) == pytest.approx(expected, abs=1e-6)
        assert all(np.array_equal(table.of(one), rows) for one, rows in kept.items())
