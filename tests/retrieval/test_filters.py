from datetime import timedelta

import pytest
from django.utils import timezone

from memory.curation import link_memories
from memory.errors import NotFoundError
from memory.retrieval import FILTERS, FREE_TEXT_FIELDS, RecallRequest, explain, recall
from tests.ledgers import TRUSTED, ask, remember


@pytest.fixture
def ledger(ledger_of_each_profile):
    return ledger_of_each_profile


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({}, "abc"),
        ({"subjects": ["RELAY  fan"]}, "a"),
        ({"types": ["decision", "task"]}, "bc"),
        ({"statuses": ["verified"]}, "b"),
        ({"statuses": ["archived"]}, ""),
        ({"tags_any": ["Red", "blue"]}, "ab"),
        ({"tags_all": ["red", "blue"]}, "b"),
        ({"created_after": "2026-03-02T00:00:00Z"}, "bc"),
        ({"created_before": "2026-03-02"}, "a"),
        ({"tags_any": ["red"], "types": ["fact"]}, "a"),
    ],
)
def test_filters(ledger, filters, expected):
    remember(ledger, "Relay one", id="a", subject="relay fan", tags=["red"], created_at="2026-03-01T12:00:00")
    remember(
        ledger,
        "Relay two",
        id="b",
        type="decision",
        tags=["red", "blue"],
        created_at="2026-03-01T19:00:00-08:00",
        **TRUSTED,
    )
    remember(ledger, "Relay three", id="c", type="task", created_at="2026-04-01")
    remember(ledger, "Relay four", id="d", status="archived")
    assert sorted(ask(ledger, "relay", **filters).ids) == list(expected)


def test_filters_apply_before_any_cut(ledger):
    for number in range(300):
        remember(ledger, f"Deploy note {number}", subject="deploy", age=timedelta(days=9), **TRUSTED)
    today = remember(ledger, "Deploy note today", subject="deploy")
    since = timezone.now() - timedelta(hours=1)
    assert ask(ledger, "deploy", created_after=since, max_memories=5).ids == [today.id]


def test_a_memory_expires_without_any_write(ledger):
    expiry = timezone.now() + timedelta(days=1)
    code = remember(ledger, "The door code is 1234.", valid_until=expiry)
    assert recall(ledger, "door code", now=expiry - timedelta(seconds=1)).ids == [code.id]
    assert recall(ledger, "door code", now=expiry).verdict == "nothing"


def test_a_recall_sees_shared_memories_and_its_own_users(ledger):
    shared = remember(ledger, "Tea is in the cupboard.")
    ana = remember(ledger, "Drinks green tea.", user_id="ana")
    remember(ledger, "Drinks black tea.", user_id="bo")
    assert ask(ledger, "tea").ids == [shared.id]
    assert set(ask(ledger, "tea", user_id="ana").ids) == {shared.id, ana.id}


@pytest.mark.parametrize("stranger", ["user", "ledger"])
def test_nothing_of_a_stranger_shows_or_changes_a_score(ledger, other_ledger, stranger):
    mine = remember(ledger, "The home is in Oslo.", subject="home", user_id="ana")
    shared = remember(ledger, "Every home has a kettle.")
    now = timezone.now() + timedelta(days=400)

    def replies():
        queries = ("home in Oslo", "kettle", "Rome", "Rome home pasta wine olives bread")
        requests = (RecallRequest(query=query, user_id="ana") for query in queries)
        return [recall(ledger, request, now=now) for request in requests]

    before = replies()
    place, owner = (ledger, "bo") if stranger == "user" else (other_ledger, "ana")
    theirs = remember(place, "The home is in Rome.", subject="home", user_id=owner, **TRUSTED)
    if stranger == "user":
        link_memories(ledger, theirs.id, "relates", shared.id)
    after = replies()

    varying = {"recall_id", "explain_url"}
    assert after[0].ids == [mine.id]
    assert [r.model_dump(exclude=varying) for r in after] == [r.model_dump(exclude=varying) for r in before]
    with pytest.raises(NotFoundError):
        explain(ledger, after[0].recall_id, theirs.id)


def test_filters_and_free_text_are_read_from_the_request_itself():
    of_text = ["tags_any", "tags_all", "source_agents", "session_ids", "metadata"]
    assert list(FILTERS) == ["subjects", "types", "statuses", *of_text, "created_after", "created_before"]
    assert ["subjects", *of_text, "query", "trajectory", "intent"] == FREE_TEXT_FIELDS
