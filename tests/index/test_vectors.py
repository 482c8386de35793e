import random

import numpy as np
import pytest

from memory.curation import forget_memory
from memory.index import cache as index_cache
from memory.index import vectors
from memory.index.vectors import InMemoryVectors
from memory.models import Embedding
from tests.ledgers import ask, edit, remember


@pytest.fixture
def ledger(semantic_ledger):
    return semantic_ledger


def restart():
    index_cache.drop_indexes()


@pytest.fixture
def embedded(models, monkeypatch):
    texts, embed = [], models.embedder.embed
    monkeypatch.setattr(models.embedder, "embed", lambda batch: texts.extend(batch) or embed(batch))
    return texts


def test_a_restart_embeds_no_memory_again(ledger, embedded):
    port = remember(ledger, "The relay listens on port 3479.")
    restart()
    embedded.clear()
    assert ask(ledger, "relay port").ids == [port.id]
    assert embedded == []


def test_vectors_of_another_model_are_made_again_not_mixed_in(ledger, models, monkeypatch):
    embed = models.embedder.embed
    with monkeypatch.context() as other:
        other.setattr(models.embedder, "name", "another of the same size")
        other.setattr(models.embedder, "embed", lambda texts: -embed(texts))
        port = remember(ledger, "The relay listens on port 3479.")
    theirs = np.frombuffer(Embedding.objects.get().vector, "<f2")
    restart()
    assert ask(ledger, "relay port").ids == [port.id]
    assert np.array_equal(np.frombuffer(Embedding.objects.get().vector, "<f2"), -theirs)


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


def unit_vectors(noise, count):
    made = noise.normal(size=(count, 384)).astype("f")
    return made / np.linalg.norm(made, axis=1, keepdims=True)


def test_held_vectors_give_each_slots_best_window_after_any_changes():
    chance, noise = random.Random(0), np.random.default_rng(0)
    table, kept = InMemoryVectors(), {}
    for slot in range(60):
        kept[slot] = unit_vectors(noise, chance.randint(1, 6)).astype("<f2")
        table = table.adding({slot: kept[slot].tobytes()}, covers=slot + 1)
        if chance.random() < 0.4:
            table = table.without([gone := chance.choice(list(kept))])
            del kept[gone]
            assert table.by_slot[gone] == b""
            assert not table.signs[:, table.owners == gone].any()
        [query], among = unit_vectors(noise, 1), np.isin(np.arange(slot + 1), list(kept))
        expected = {one: (rows.astype("f") @ query).max() for one, rows in kept.items()}
        assert table.closest(query, among, 100) == pytest.approx(expected, abs=1e-6)


def test_the_signs_find_a_close_vector_among_thousands_and_only_among_those_allowed():
    noise = np.random.default_rng(0)
    stored = unit_vectors(noise, 10 * vectors.RESCORED)
    rows = {slot: row.astype("<f2").tobytes() for slot, row in enumerate(stored)}
    table, even = InMemoryVectors().adding(rows, covers=len(rows)), np.arange(len(rows)) % 2 == 0
    for slot in range(40):
        found = table.closest(0.4 * stored[slot] + 0.9 * unit_vectors(noise, 1)[0], even, 5)
        assert (next(iter(found)) == slot) == even[slot]
        assert even[list(found)].all()
