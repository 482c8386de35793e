"""The Users, Timeline and Map pages."""

import json
from datetime import timedelta

import numpy as np
import pytest
from django.utils import timezone

from memory.curation import archive_memory, configure_ledger
from memory.views import memory_map
from memory.views.map_layout import lay_out
from tests.ledgers import ask, edit, remember, stored
from tests.searching import everything_stored
from tests.views.pages import form_on

BASE = "/ledgers/demo"


def test_one_user_is_shown_exported_and_forgotten(editor, demo):
    configure_ledger(demo, profile="semantic")
    remember(demo, "Keeps a tortoise called Otto.", user_id="zoë/1", source_agent="vet-bot")
    ask(demo, "tortoise", user_id="zoë/1")
    assert "zoë/1" in [one["user_id"] for one in editor.get(f"{BASE}/users/").context["page"]]
    page = editor.get(f"{BASE}/users/zoë/1/")
    assert ("Otto" in page.context["reply"].context, len(page.context["recalls"]), demo.recalls.count()) == (
        True,
        1,
        1,
    )
    exported = b"".join(editor.get(f"{BASE}/export/", {"user_id": "zoë/1"}).streaming_content)
    assert json.loads(exported)["content"] == "Keeps a tortoise called Otto."
    assert (
        len(editor.get(f"{BASE}/memories/", {"queue": "drafts", "agent": "vet-bot"}).context["memories"]) == 1
    )

    forget = form_on(page, "Forget for good")
    assert forget(confirm="zoë").status_code == 422
    forget(confirm="zoë/1")
    assert [word in everything_stored() for word in ("tortoise", "zoë/1")] == [False, False]


def test_the_timeline_has_each_days_events_and_the_ledger_as_it_stood(reviewer, demo):
    before = stored(demo, "metrics-port")
    edit(demo, before, content="Port 9200.")
    archive_memory(demo, "laptop-refresh")
    remember(demo, "The kiln is hot.")
    today = reviewer.get(f"{BASE}/timeline/").context["days"][0]
    assert {("learned", "The kiln is hot."), ("changed", "Port 9200.")} <= {
        (one.kind, one.content) for one in today.events
    }
    assert "laptop-refresh" in [one.memory_id for one in today.events if one.kind == "retired"]

    yesterday = timezone.now().date() - timedelta(days=1)
    then = {
        one.id: one.content
        for one in reviewer.get(f"{BASE}/timeline/", {"as_of": yesterday}).context["memories"]
    }
    assert (then["metrics-port"], "laptop-refresh" in then, "The kiln is hot." in then.values()) == (
        before.content,
        True,
        False,
    )


@pytest.mark.parametrize("profile", ["lexical", "semantic"])
def test_the_map_shows_duplicates_use_and_a_recall(reviewer, demo, profile, monkeypatch):
    configure_ledger(demo, profile=profile)
    for number, text in enumerate(["The kiln fires on Mondays.", "The kiln fires on Mondays"]):
        remember(demo, text, id=f"kiln{number}")
    recall_id = ask(demo, "Where does llm-gateway run?").recall_id

    def points(**options):
        return {one.memory.public_id: one for one in reviewer.get(f"{BASE}/map/", options).context["points"]}

    by_use = points(colour="use")
    assert (by_use["gateway-address"].label, by_use["kiln0"].label) == (
        "served once or twice",
        "never served",
    )
    assert by_use["kiln0"].twin.public_id == "kiln1"
    monkeypatch.setattr(memory_map, "SAMPLE_SIZE", 4)
    assert len(points()) == 4
    assert points(recall=recall_id)["gateway-address"].label == "served"


@pytest.mark.parametrize("each", [4, 60])
def test_the_layout_keeps_each_cluster_together(each):
    noise = np.random.default_rng(0)
    vectors = np.repeat(noise.normal(size=(6, 64)), each, axis=0) + noise.normal(size=(6 * each, 64))
    places = lay_out((vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32))
    distances = np.linalg.norm(places[:, None] - places, axis=2) + np.eye(len(places)) * 9
    assert np.mean(distances.argmin(axis=1) // each == np.arange(len(places)) // each) >= 0.95
