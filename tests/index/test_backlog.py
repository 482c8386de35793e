"""After a change of model, a server embeds its ledgers again while recalls go on."""

import pytest

from memory.curation import NewMemory, add_memories, forget_memory
from memory.curation.inspection import inspect_ledger
from memory.curation.queues import fill_queues, unchecked_changes
from memory.index import backlog, cache, loading
from memory.models import Embedding
from tests.ledgers import ask, edit, remember, stored

NOTES = 30


@pytest.fixture
def ledger(semantic_ledger, models, monkeypatch):
    """All its vectors are another model's, and a thread is expected to replace them."""
    ledger = semantic_ledger
    with monkeypatch.context() as earlier:
        earlier.setattr(models.embedder, "name", "an earlier model")
        add_memories(ledger, [NewMemory(content=f"Crate {n} holds bolts of size {n}.") for n in range(NOTES)])
        remember(ledger, "The relay listens on port 3479.", id="relay")
        remember(ledger, "Imani works as a pastry chef.", id="imani")
    cache.drop_indexes()
    for module in (backlog, loading):
        monkeypatch.setattr(module, "EMBEDDED_ON_DEMAND", 4)
    monkeypatch.setattr(loading, "EMBEDDED_AT_ONCE", 10)
    cache.embeds_in_background.set()
    yield ledger
    cache.embeds_in_background.clear()
    cache.drop_indexes()


def digests():
    return set(Embedding.objects.values_list("digest", flat=True))


def test_a_recall_answers_and_abstains_without_waiting_for_the_ledger(ledger):
    before = digests()
    reply = ask(ledger, "Which port does the relay listen on?")
    assert (reply.profile, reply.ids) == ("semantic", ["relay"])
    assert ask(ledger, "Who installed the relay?").abstained
    assert digests() == before


def test_a_memory_that_shares_no_word_is_found_once_the_backlog_is_done(ledger):
    before = digests()
    assert ask(ledger, "Who bakes for a living?").ids == []
    assert [cache.embed_backlogs() for _ in range(5)] == [True] * 4 + [False]
    assert ask(ledger, "Who bakes for a living?").ids == ["imani"]
    assert digests().isdisjoint(before)


def test_writes_during_the_backlog_count_at_once_and_survive_it(ledger):
    ask(ledger, "relay port")
    cache.embed_backlogs()
    forget_memory(ledger, "imani")
    edit(ledger, stored(ledger, "relay"), content="The relay listens on port 5000.")
    assert ask(ledger, "What does Imani do?").ids == []
    while cache.embed_backlogs():
        assert ask(ledger, "Which port does the relay listen on?").bundle[0].content.endswith("5000.")
    assert Embedding.objects.count() == NOTES + 1
    assert inspect_ledger(ledger) == {}


def test_the_queue_of_conflicts_waits_for_the_vectors(ledger):
    fill_queues(ledger)
    assert ledger.conflicts_checked_to == 0
    waiting = unchecked_changes(ledger)
    while cache.embed_backlogs():
        pass
    fill_queues(ledger)
    assert unchecked_changes(ledger) < waiting


def test_vectors_of_an_earlier_model_are_no_fault(ledger):
    before = digests()
    assert inspect_ledger(ledger) == {}
    assert digests().isdisjoint(before)
