import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from memory.curation import link_memories
from tests.ledgers import TRUSTED, ask, edit, remember, stored

BASE = "/ledgers/demo"


def form_of(response):
    return {field.name: "" if field.value() is None else field.value() for field in response.context["form"]}


def listed(client, **filters):
    return [memory.id for memory in client.get(f"{BASE}/memories/", filters).context["memories"]]


def test_the_list_searches_filters_sorts_and_queues(reviewer, demo):
    remember(demo, "Metrics moved.", id="proposal", supersedes="metrics-port")
    assert listed(reviewer, q="port INFRASTRUCTURE", sort="created_at") == ["gateway-address", "metrics-port"]
    assert (
        listed(reviewer, type="preference", status="draft")
        == listed(reviewer, user_id="ana")
        == ["ana-editor"]
    )
    assert listed(reviewer, queue="proposals") == ["proposal"]
    assert listed(reviewer, queue="stale") == ["certificate-task"]
    assert listed(reviewer, queue="retired") == ["deploys-friday"]
    assert "logs-fourteen" in listed(reviewer, queue="drafts")
    assert listed(reviewer, sort="nonsense", page="x")[0] == "proposal"


@pytest.mark.parametrize(
    "path",
    ["", "memories/", "memories/metrics-port/", "recalls/", "labels/", "conflicts/", "graph/?memory=hub"],
)
def test_a_page_takes_as_many_queries_however_much_it_lists(reviewer, demo, path):
    def grow(numbers):
        for n in numbers:
            for state in ("open", "shut"):
                remember(
                    demo,
                    f"The hatch{n} door is {state}.",
                    id=f"{state}{n}",
                    subject=f"hatch{n}",
                    evidence=["e"],
                )
            link_memories(demo, "hub", "relates", f"open{n}")
            link_memories(demo, f"open{n}", "relates", "metrics-port")
            for _ in range(2):
                ask(demo, f"unknown{n}")
            reviewer.post(ask(demo, f"metrics collector {n}").explain_url + "label/", {"judgement": "right"})
        reviewer.get(f"{BASE}/{path}")
        with CaptureQueriesContext(connection) as captured:
            assert reviewer.get(f"{BASE}/{path}").status_code == 200
        return len(captured)

    remember(demo, "Hub", id="hub")
    assert grow(range(2)) == grow(range(2, 6))


def test_an_error_stands_beside_its_field_and_keeps_what_was_typed(editor, demo):
    fields = form_of(editor.get(f"{BASE}/add/")) | {"content": "Keep me", "subject": "x" * 257}
    refused = editor.post(f"{BASE}/add/", fields)
    assert (refused.status_code, list(refused.context["form"].errors)) == (422, ["subject"])
    assert "Keep me" in refused.text


def test_superseding_starts_from_the_old_memory(editor, demo):
    fields = form_of(editor.get(f"{BASE}/add/", {"supersedes": "metrics-port"}))
    editor.post(f"{BASE}/add/", fields | {"content": "The metrics collector\r\nlistens on port 9200."})
    new = stored(demo, stored(demo, "metrics-port").superseded_by)
    assert (new.content, new.subject) == ("The metrics collector\nlistens on port 9200.", "metrics")


def test_an_edit_leaves_alone_what_the_form_cannot_show(editor, demo):
    before = remember(demo, "One", id="a/b", tags=["x, y"], valid_until="2999-01-01T10:00:30Z")
    url = f"{BASE}/edit/a/b/"
    editor.post(url, form_of(editor.get(url)) | {"confidence": 0, "valid_until": "2999-01-01T10:00"})
    after = stored(demo, "a/b")
    assert (after.confidence, after.tags, after.valid_until) == (0, before.tags, before.valid_until)


def test_a_stale_edit_shows_both_versions_and_loses_neither(editor, demo):
    url = f"{BASE}/edit/metrics-port/"
    mine = form_of(editor.get(url)) | {"content": "Mine says 1111."}
    edit(demo, stored(demo, "metrics-port"), content="Theirs says 2222.", confidence=0.3)

    both = editor.post(url, mine)
    assert both.status_code == 409
    assert all(text in both.text for text in ("Mine says 1111.", "Theirs says 2222."))
    assert stored(demo, "metrics-port").content == "Theirs says 2222."
    editor.post(url, form_of(both))
    merged = stored(demo, "metrics-port")
    assert (merged.content, merged.confidence) == ("Mine says 1111.", 0.3)


def test_history_shows_differences_and_restores(editor, demo):
    original = stored(demo, "metrics-port")
    edit(demo, original, content=original.content.replace("9102", "9200"))
    assert "<del>9102 </del><ins>9200 </ins>" in editor.get(f"{BASE}/memories/metrics-port/").text
    assert (
        editor.post(f"{BASE}/restore/metrics-port/", {"version": 1, "expected_version": 1}).status_code == 409
    )
    editor.post(f"{BASE}/restore/metrics-port/", {"version": 1, "expected_version": 2})
    restored = stored(demo, "metrics-port")
    assert (restored.content, restored.version) == (original.content, 3)


def test_evidence_and_links_are_added_and_removed(editor, demo):
    editor.post(f"{BASE}/evidence/gateway-address/", {"evidence-ref": "ticket 7"})
    assert [row.ref for row in stored(demo, "gateway-address").evidence] == [
        "deploy/gateway.service",
        "ticket 7",
    ]
    link = {"link-kind": "supports", "link-target": "missing"}
    assert "target" in editor.post(f"{BASE}/link/metrics-port/", link).context["link_form"].errors
    editor.post(f"{BASE}/link/metrics-port/", link | {"link-target": "osprey-vpn"})
    [made] = stored(demo, "metrics-port").links
    editor.post(
        f"{BASE}/unlink/metrics-port/", {"source": made.source, "kind": made.kind, "target": made.target}
    )
    assert stored(demo, "metrics-port").links == ()


def test_a_bulk_action_skips_what_changed_unseen(editor, demo):
    edit(demo, stored(demo, "queue-trial"), content="Something else.")
    chosen = {"action": "verify", "memory": ["1:queue-trial", "1:tomas-birthday"], "next": "//example.com/"}
    page = editor.post(f"{BASE}/bulk/", chosen, follow=True)
    assert [stored(demo, name).status for name in ("queue-trial", "tomas-birthday")] == ["draft", "verified"]
    assert "queue-trial changed" in page.text


def test_forgetting_asks_first(editor, demo):
    chosen = {"action": "forget", "memory": "1:queue-trial"}
    assert "Forget for good" in editor.post(f"{BASE}/bulk/", chosen).text
    assert not demo.forgettings.exists()
    editor.post(f"{BASE}/bulk/", chosen | {"confirmed": ""})
    assert demo.forgettings.get().actor == "editor"


def test_the_graph_stays_small_around_a_busy_memory(reviewer, demo):
    for number in range(40):
        link_memories(demo, remember(demo, f"Note {number}", **TRUSTED).id, "supports", "osprey-vpn")
    centre, *others = reviewer.get(f"{BASE}/graph/", {"memory": "osprey-vpn"}).context["nodes"]
    assert (len(others), centre.undrawn_links) == (12, 29)
    assert len({(node.x, node.y) for node in others}) == 12


def test_search_ignores_case_beyond_ascii(reviewer, demo):
    remember(demo, "Émile (Привет)", id="m", tags=["東京"])
    assert [listed(reviewer, q=word) for word in ("émile", "(привет", "東京")] == [["m"]] * 3


def test_text_that_changed_after_the_confirmation_is_not_forgotten(editor, demo):
    edit(demo, stored(demo, "queue-trial"), content="Something else.")
    editor.post(f"{BASE}/bulk/", {"action": "forget", "memory": "1:queue-trial", "confirmed": ""})
    assert not demo.forgettings.exists()


def test_answering_a_gap_asks_its_question_again(editor, demo):
    url = f"{BASE}/add/?question=Where+is+the+ukulele"
    page = editor.post(
        url, form_of(editor.get(url)) | {"content": "The ukulele is in the attic."}, follow=True
    )
    assert page.context["trace"].verdict == "answered"
