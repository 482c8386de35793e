"""What was deleted or replaced in another product stays so."""

import json

import pytest

from memory.errors import InvalidError


def test_openmemory_keeps_its_states_and_the_name_of_its_user(imported):
    states = ["active", "paused", "archived", "deleted"]
    rows = [{"id": state, "user_id": "4f2a", "content": f"Is {state}", "state": state} for state in states]
    memories = imported(json.dumps({"user": {"id": "4f2a", "user_id": "ana"}, "memories": rows}))
    assert [(one.status, one.user_id) for one in memories] == [("draft", "ana"), *[("archived", "ana")] * 2]
    assert list(map(str, imported.summary.left_out)) == ["line 1, item 4: was deleted in OpenMemory"]


def test_a_row_that_mcp_memory_service_replaced_is_superseded(imported):
    rows = [
        {"content": "Port 80", "content_hash": "a", "metadata": {"superseded_by": "b"}},
        {"content": "Port 443", "content_hash": "b"},
        {"content": "Host heron", "content_hash": "c", "metadata": {"superseded_by": "missing"}},
    ]
    old, new, orphan = imported(json.dumps({"export_metadata": {}, "memories": rows}))
    assert (old.superseded_by, new.is_retired(), orphan.status) == (new.id, False, "archived")


def test_mem0_from_typescript_with_further_pages(imported):
    row = {
        "memory": "Likes tea",
        "userId": "ana",
        "agentId": "chef",
        "runId": "r1",
        "expirationDate": "2030-01-31",
    }
    [one] = imported(json.dumps({"next": "https://example.org/?page=2", "results": [row]}))
    assert (one.user_id, one.source_agent, one.session_id) == ("ana", "chef", "r1")
    assert one.valid_until.isoformat() == "2030-02-01T00:00:00+00:00"
    assert "further pages" in imported.summary.notes[0]


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        (["One", "Two"], [("", "One"), ("", "Two")]),
        (
            {
                "entities": [{"name": "Ana", "entityType": "person", "observations": ["Likes tea"]}],
                "relations": [{"from": "Ana", "to": "Ben", "relationType": "reports_to"}],
            },
            [("Ana", "Likes tea"), ("Ana", "Ana reports to Ben")],
        ),
        (
            [
                {
                    "conversations_memory": "**Work**\n\nRafi climbs.",
                    "project_memories": {"p1": "# Gym\n- Opens at 6"},
                }
            ],
            [("", "**Work**: Rafi climbs."), ("Gym", "Opens at 6")],
        ),
        (
            {"agents": [], "blocks": [{"label": "human", "value": "Name: Tove\nTove keeps bees."}]},
            [("human", "Name: Tove"), ("human", "Tove keeps bees.")],
        ),
    ],
    ids=["texts", "a graph", "Claude", "Letta"],
)
@pytest.mark.parametrize("indent", [None, 1])
def test_other_shapes(imported, document, expected, indent):
    assert [(one.subject, one.content) for one in imported(json.dumps(document, indent=indent))] == expected


@pytest.mark.parametrize("document", [{"chats": [], "version": 2}, [{"chats": [], "version": 2}]])
def test_an_unknown_shape_says_what_was_found_and_what_is_expected(imported, document):
    with pytest.raises(InvalidError, match=r"the keys 'chats', 'version'\. Expected: a list of texts"):
        imported(json.dumps(document))
