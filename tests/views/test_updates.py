import json
from datetime import timedelta

import pytest

from memory.curation import configure_ledger
from tests.ledgers import ask, edit, remember, stored

URL = "/ledgers/demo/updates/"
DOSE = "What dose of ramipril do I take?"


@pytest.fixture
def demo(demo, models):
    configure_ledger(demo, profile="semantic")
    for amount, age in ((5, 300), (10, 90)):
        remember(demo, f"Takes {amount} mg of ramipril daily", id=f"mg{amount}", age=timedelta(days=age))
    return demo


def queue(client, **query):
    while (context := client.get(URL, query).context)["unchecked"]:
        pass
    return {(earlier.id, later.id): seen for earlier, later, _, seen in context["pairs"]}


def decide(client, **fields):
    return client.post(f"{URL}decide/", fields, follow=True).text


def test_accepting_retires_the_earlier_memory(editor, demo):
    assert "Accepted: 1 pair." in decide(editor, accept=queue(editor)["mg5", "mg10"])
    assert (stored(demo, "mg5").superseded_by, queue(editor), ask(demo, DOSE).ids) == ("mg10", {}, ["mg10"])


def test_rejecting_serves_both_from_then_on(editor, demo):
    decide(editor, reject=queue(editor)["mg5", "mg10"])
    assert [link.kind for link in stored(demo, "mg5").links] == ["compatible"]
    assert (queue(editor), set(ask(demo, DOSE).ids)) == ({}, {"mg5", "mg10"})


def test_a_whole_chain_is_accepted_at_once(editor, demo):
    remember(demo, "Takes 20 mg of ramipril daily", id="mg20")
    pairs = queue(editor)
    assert len(pairs) >= 2
    decide(editor, decision="accept", pair=list(pairs.values()))
    assert [stored(demo, name).superseded_by is None for name in ("mg5", "mg10", "mg20")] == [
        False,
        False,
        True,
    ]
    assert queue(editor) == {}


def test_merging_keeps_the_evidence_and_tags_of_both(editor, demo):
    for name, verb, age in (("bought", "bought", 9), ("purchased", "purchased", 1)):
        extras = {"tags": [name], "evidence": [{"kind": "message", "ref": name}], "age": timedelta(days=age)}
        remember(demo, f"Ilse {verb} her flat in 2021.", id=name, **extras)
    decide(editor, merge=queue(editor, kind="restatement")["bought", "purchased"])
    kept = stored(demo, stored(demo, "bought").superseded_by)
    assert set(kept.tags) == {row.ref for row in kept.evidence} == {"bought", "purchased"}


def test_a_pair_that_changed_meanwhile_is_left(editor, demo):
    seen = queue(editor)["mg5", "mg10"]
    edit(demo, stored(demo, "mg10"), content="Takes 10 mg of loratadine daily")
    assert "Left as they are: 1 pair" in decide(editor, accept=seen)
    assert stored(demo, "mg5").superseded_by is None


def test_one_users_memory_cannot_retire_a_shared_one(editor, demo):
    remember(demo, "Takes 20 mg of ramipril daily", id="anas", user_id="ana")
    assert "Left as they are" in decide(editor, accept=queue(editor)["mg10", "anas"])
    assert stored(demo, "mg10").superseded_by is None


def test_a_reviewer_sees_the_pairs_and_cannot_decide(reviewer, demo):
    seen = queue(reviewer)["mg5", "mg10"]
    assert 'name="accept"' not in reviewer.get(URL).text
    assert reviewer.post(f"{URL}decide/", {"accept": seen}).status_code == 403


@pytest.mark.parametrize(
    "fields", [{}, {"decision": "burn"}, {"accept": "mg5"}, {"accept": json.dumps(["mg5", "x", "mg10", 1])}]
)
def test_a_malformed_decision_is_refused(editor, demo, fields):
    assert "names pairs of memories" in editor.post(f"{URL}decide/", fields, follow=True).text


def test_a_memorys_page_shows_its_values_through_time(reviewer, demo):
    remember(demo, "Takes 2.5 mg of ramipril daily", id="first", age=timedelta(days=400))
    edit(demo, stored(demo, "mg5"), supersedes="first")
    chain = reviewer.get("/ledgers/demo/memories/mg5/").context["chain"]
    assert [(one.memory_id, one.current, one.inferred) for one in chain] == [
        ("first", False, False),
        ("mg5", False, False),
        ("mg10", True, True),
    ]
