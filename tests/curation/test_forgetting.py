import pytest

from memory.curation import forget_memory, link_memories
from memory.errors import NotFoundError
from memory.retrieval import explain
from memory.retrieval.log import read_log
from memory.retrieval.reply import write_reply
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
