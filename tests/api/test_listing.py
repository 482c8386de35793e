from datetime import UTC, datetime, timedelta
from json import dumps
from random import Random
from urllib.parse import urlencode

import pytest

from memory.curation import configure_ledger, create_token
from memory.retrieval import FILTERS
from tests.api.conftest import Agent
from tests.ledgers import TRUSTED, ask, edit, remember

START = datetime(2025, 1, 1, tzinfo=UTC)


def listed(agent, **parameters):
    query = {name: dumps(one) if isinstance(one, dict) else one for name, one in parameters.items()}
    return [one["id"] for one in agent("GET", f"/memories?{urlencode(query, doseq=True)}").json()["items"]]


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"source_agents": ["planner", "other"]}, ["a"]),
        ({"session_ids": ["s1"]}, ["a", "b"]),
        ({"session_ids": ["S1"]}, []),
        ({"metadata": {"app": "mail"}}, ["a", "b"]),
        ({"metadata": {"app": "mail", "rank": 1.0}}, ["a"]),
        ({"metadata": {"rank": True}}, ["b"]),
        ({"metadata": {"rank": "1"}}, []),
        ({"metadata": {"where": {"y": 2, "x": 1}}}, ["c"]),
        ({"metadata": {"app": None}}, []),
    ],
)
def test_filters_by_agent_session_and_metadata(ledger, reader, filters, expected):
    remember(
        ledger,
        "Kiln one",
        id="a",
        source_agent="planner",
        session_id="s1",
        metadata={"app": "mail", "rank": 1},
    )
    remember(ledger, "Kiln two", id="b", session_id="s1", metadata={"app": "mail", "rank": True})
    edit(
        ledger,
        remember(ledger, "Kiln three", id="c", metadata={"app": "mail"}),
        metadata={"where": {"x": 1, "y": 2}},
    )
    assert sorted(ask(ledger, "kiln", **filters).ids) == listed(reader, **filters) == expected


def test_every_filter_lets_the_same_memories_into_a_list_and_a_recall(ledger, reader):
    chance, words = Random(0), ["Élan", "élan", "oak"]
    for number in range(20):
        texts = {name: chance.choice(words) for name in ("subject", "source_agent", "session_id")}
        others = {"tags": chance.sample(words, 2), "metadata": {"k": chance.choice(words)}}
        kinds = {"type": chance.choice(["fact", "task"]), "status": chance.choice(["draft", "verified"])}
        remember(
            ledger,
            f"Kiln{' hot' * number}",
            created_at=START + timedelta(days=number),
            **texts,
            **others,
            **kinds,
        )
    moment = (START + timedelta(days=7)).isoformat()
    values = {"types": ["task"], "statuses": ["draft"], "metadata": {"k": "oak"}, "tags_all": ["ÉLAN", "oak"]}
    for name in FILTERS:
        wanted = {name: values.get(name, moment if name.startswith("created") else ["élan"])}
        served = ask(ledger, "kiln", max_memories=32, **wanted).ids
        assert sorted(listed(reader, **wanted)) == sorted(served), name
        assert served, name


def test_a_search_and_a_filter_page_together_and_reach_retired_memories(ledger, reader):
    for number in range(5):
        remember(ledger, f"The Kiln, take {number}", id=f"n{number}", tags=["clay"], status="archived")
    remember(ledger, "The wheel", tags=["clay"])
    assert listed(reader, q="kiln take", tags_any=["clay"], offset=3, limit=1) == ["n3"]
    assert reader("GET", "/memories?q=kiln&tags_any=clay&limit=1").json()["count"] == 5
    for query in ("metadata=nonsense", "metadata=[1]", "tag=clay", "types=nonsense"):
        refused = reader("GET", f"/memories?{query}")
        assert (refused.status_code, refused.json()["detail"].startswith(query.split("=")[0])) == (422, True)


def test_users_are_counted_within_what_the_token_may_see(ledger, reader, outsider):
    remember(ledger, "Shared")
    remember(ledger, "Skis", user_id="ana", **TRUSTED)
    remember(ledger, "Rows", user_id="ana")
    remember(ledger, "Sings", user_id="ben")

    def users(agent):
        reply = agent("GET", "/users").json()
        return reply["count"], [(one["user_id"], one["memories"], one["verified"]) for one in reply["items"]]

    assert users(reader) == (2, [("ben", 1, 0), ("ana", 2, 1)])
    assert users(Agent(create_token(ledger, "read", user_id="ana"))) == (1, [("ana", 2, 1)])
    assert users(outsider) == (0, [])


WRITES = [
    ("/memories", {"content": "Likes tea."}),
    ("/batch", {"memories": [{"content": "Likes tea."}]}),
    ("/conversations", {"messages": [{"role": "user", "content": "I like tea."}]}),
]


@pytest.mark.parametrize(("route", "body"), WRITES)
def test_a_write_for_everyone_in_a_ledger_with_users_warns_or_is_refused(
    ledger, other_ledger, writer, outsider, route, body
):
    remember(ledger, "Skis", user_id="ana")
    assert "every user" in writer("POST", route, body).text
    assert "every user" not in outsider("POST", route, body).text
    configure_ledger(ledger, require_user_id=True)
    refused = writer("POST", route, body)
    assert (refused.status_code, "user_id: this ledger requires" in refused.text) == (422, True)
    assert Agent(create_token(ledger, "write", user_id="ana"))("POST", route, body).status_code < 300


@pytest.mark.parametrize(
    "path", ["/.well-known/oauth-protected-resource/mcp", "/.well-known/oauth-authorization-server"]
)
def test_oauth_discovery_gets_json(client, db, path):
    reply = client.get(path)
    assert (reply.status_code, "no OAuth" in reply.json()["detail"]) == (404, True)
