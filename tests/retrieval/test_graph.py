import pytest

from memory.curation import link_memories
from memory.retrieval.finding import Step
from tests.ledgers import ask, edit, remember


@pytest.fixture
def chain(ledger):
    for memory_id, content in {"a": "The relay is fast.", "b": "Kiln", "c": "Shed", "d": "Attic"}.items():
        remember(ledger, content, id=memory_id, tags=[f"tag{memory_id}"])
    link_memories(ledger, "b", "supports", "a")
    link_memories(ledger, "b", "relates", "c")
    link_memories(ledger, "c", "relates", "d")
    return ledger


def test_expansion_records_its_path_and_halves_per_hop(chain):
    match, first, second = ask(chain, "relay").bundle
    assert [(m.memory_id, m.via) for m in (match, first, second)] == [
        ("a", "match"),
        ("b", "graph"),
        ("c", "graph"),
    ]
    assert second.path == [Step("b", "supports", "a"), Step("b", "relates", "c")]
    assert [first.activation, second.activation] == pytest.approx(
        [match.activation / 2, match.activation / 4]
    )


def test_at_most_two_memories_come_by_link_and_the_nearest_first(chain):
    for memory_id in "ef":
        remember(chain, f"Cellar {memory_id}", id=memory_id)
        link_memories(chain, "a", "relates", memory_id)
    assert ask(chain, "relay").ids == ["a", "b", "e"]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"expand": False}, "a"),
        ({"max_memories": 2}, "ab"),
        ({"token_budget": 5}, "a"),
        ({"tags_any": ["taga", "tagc"]}, "a"),
    ],
)
def test_expansion_obeys_the_request(chain, options, expected):
    assert ask(chain, "relay", **options).ids == list(expected)


def test_links_do_not_open_the_gate(chain):
    edit(chain, chain.memories.named("a").record(), confidence=0)
    assert ask(chain, "relay").bundle == []


def test_expansion_does_not_serve_one_side_of_a_conflict(chain):
    link_memories(chain, "d", "contradicts", "b")
    assert ask(chain, "relay").ids == ["a"]
