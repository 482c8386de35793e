import contextlib
import random

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from memory import curation
from memory.errors import InvalidError
from memory.index.cache import current_index
from memory.index.index import Index
from memory.index.loading import entries_of
from tests.ledgers import ask, edit, remember, stored

WORDS = ["relay", "kiln", "shed", "port", "fan", "disk", "oak"]


def contents(index):
    postings = {key: {index.at(slot).memory.id for slot in slots} for key, slots in index.postings.items()}
    columns = {
        name: {key: values[slot] for key, slot in index.slots.items()}
        for name, values in index.columns.items()
    }
    return (
        postings,
        columns,
        {memory_id: index.entry(memory_id) for memory_id in index.slots},
        index.unexpired(0).sum(),
    )


def test_the_index_is_kept_between_recalls(ledger, django_assert_num_queries):
    remember(ledger, "The relay is fast.")
    index = current_index(ledger, "english")
    with django_assert_num_queries(1):
        assert current_index(ledger, "english") is index


def test_a_write_indexes_only_what_it_changed_and_leaves_older_indexes_whole(ledger):
    relay, kiln = remember(ledger, "The relay is fast."), remember(ledger, "The kiln is hot.")
    before = current_index(ledger, "english")
    edit(ledger, kiln, content="The oven is hot.")
    after = current_index(ledger, "english")
    assert after.packed[after.slots[relay.id]] is before.packed[before.slots[relay.id]]
    assert (len(before.holding("kiln")), len(after.holding("kiln"))) == (1, 0)


def test_a_recall_takes_as_many_queries_whatever_it_finds(ledger):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            ask(ledger, "relay")
        return len(captured)

    remember(ledger, "Relay note")
    few = queries()
    for number in range(20):
        remember(ledger, f"Relay note {number}")
    assert queries() == few


def test_a_write_that_was_rolled_back_leaves_the_index(ledger):
    remember(ledger, "The shed is red.")
    with transaction.atomic():
        remember(ledger, "The relay is fast.")
        assert not ask(ledger, "relay").abstained
        transaction.set_rollback(True)
    kiln = remember(ledger, "The kiln is hot.")
    assert ask(ledger, "relay").abstained
    assert ask(ledger, "kiln").ids == [kiln.id]


@pytest.mark.parametrize("seed", range(3))
def test_after_any_writes_the_kept_index_equals_a_fresh_one(ledger, seed):
    chance = random.Random(seed)

    def text():
        return " ".join(chance.sample(WORDS, 3))

    writes = [
        lambda a, b: edit(ledger, stored(ledger, a), content=text(), tags=[chance.choice(WORDS)]),
        lambda a, b: remember(ledger, text(), supersedes=a),
        lambda a, b: curation.verify_memory(ledger, a),
        lambda a, b: curation.archive_memory(ledger, a),
        lambda a, b: curation.forget_memory(ledger, a),
        lambda a, b: curation.link_memories(ledger, a, chance.choice(["relates", "supersedes"]), b),
    ]
    for step in range(40):
        remember(ledger, f"{text()} {step}")
        ids = list(ledger.memories.values_list("public_id", flat=True))
        with contextlib.suppress(InvalidError):
            chance.choice(writes)(chance.choice(ids), chance.choice(ids))
        fresh = Index("english").adding(entries_of(ledger.memories.all(), "english"))
        assert contents(current_index(ledger, "english")) == contents(fresh)
