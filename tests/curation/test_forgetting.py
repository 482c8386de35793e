import pytest

from memory.curation import forget_memory, link_memories
from memory.curation.labelling import label_recall
from memory.errors import NotFoundError
from memory.index import cache as index_cache
from memory.retrieval import explain
from memory.retrieval.output.log import read_log
from memory.retrieval.output.reply import write_reply
from tests.ledgers import TRUSTED, ask, edit, remember
from tests.searching import everything_stored


def test_forgetting_leaves_only_a_note(ledger):
    secret = remember(ledger, "The safe code is zebra.", subject="safe", evidence=["zebra memo"])
    edit(ledger, secret, content="The safe code is okapi.")
    rival = remember(ledger, "The safe code is unknown.", subject="safe")
    link_memories(ledger, rival.id, "relates", secret.id)
    reply = ask(ledger, "safe code")
    assert "zebra" in everything_stored()

    forget_memory(ledger, secret.id, by="imani")

    assert "zebra" not in everything_stored()
    assert "okapi" not in everything_stored()
    assert list(ledger.forgettings.values_list("public_id", "actor")) == [(secret.id, "imani")]
    assert ask(ledger, "safe code").ids == [rival.id]
    assert write_reply(read_log(ledger, reply.recall_id)).conflicts == []
    with pytest.raises(NotFoundError):
        explain(ledger, reply.recall_id, secret.id)


def test_forgetting_a_successor_does_not_bring_the_old_fact_back(ledger):
    remember(ledger, "Ana lives in Oslo.", id="old")
    remember(ledger, "Ana lives in Rome.", id="new", supersedes="old")
    forget_memory(ledger, "new")
    assert ask(ledger, "Ana").abstained


def test_forgetting_a_proposal_leaves_the_verified_memory(ledger):
    remember(ledger, "Ana lives in Oslo.", id="old", **TRUSTED)
    remember(ledger, "Ana lives in Rome.", id="new", supersedes="old")
    forget_memory(ledger, "new")
    assert ask(ledger, "Ana").ids == ["old"]


def test_questions_and_labels_that_give_it_away_are_erased_and_others_stay(ledger):
    remember(ledger, "The safe is in the office.")
    secret = remember(ledger, "The safe code is zebra.")
    telling = [ask(ledger, "Is it zebra?"), ask(ledger, "office", trajectory=["the SAFE code is zebra."])]
    harmless = ask(ledger, "Where is the safe?")
    label_recall(ledger, read_log(ledger, telling[0].recall_id), "abstain", by="imani")

    forget_memory(ledger, secret.id)

    assert "zebra" not in everything_stored()
    assert read_log(ledger, harmless.recall_id).request.query == "Where is the safe?"
    erased = read_log(ledger, telling[0].recall_id)
    assert (erased.request.query, erased.verdict) == ("[forgotten]", "answered")
    with pytest.raises(NotFoundError, match="erased"):
        label_recall(ledger, erased, "right", by="imani")


def test_forgetting_a_personal_memory_leaves_other_peoples_questions(ledger):
    remember(ledger, "OK", id="short")
    remember(ledger, "Takes lithium.", id="private", user_id="ana")
    asked = ask(ledger, "Which lithium battery did I book?", user_id="ben")
    forget_memory(ledger, "short"), forget_memory(ledger, "private")
    assert "lithium" in read_log(ledger, asked.recall_id).request.query


def test_an_idle_process_drops_a_forgotten_memory_from_its_index(ledger):
    index_cache.drop_indexes()
    secret = remember(ledger, "The safe code is zebra.")
    forget_memory(ledger, secret.id)
    assert "zebra" in repr(index_cache._cached)
    index_cache.catch_up_indexes()
    assert "zebra" not in repr(index_cache._cached)
