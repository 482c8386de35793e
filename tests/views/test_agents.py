from memory.agent import ExciteRequest, excite
from memory.curation import Correcting, correct
from tests.ledgers import ask, edit, stored

QUEUE = "/ledgers/demo/memories/?queue=corrected"
SESSIONS = "/ledgers/demo/working-sets/"


def test_a_correction_waits_until_the_memory_is_edited_or_the_report_dismissed(editor, demo):
    correct(demo, Correcting(memory_ids=["metrics-port", "osprey-vpn"], reason="Refused the connection"))
    assert editor.get(QUEUE).text.count("Refused the connection") == 2
    assert "Refused the connection" in editor.get("/ledgers/demo/memories/osprey-vpn/").text
    edit(demo, stored(demo, "metrics-port"), content="The metrics collector listens on port 9200.")
    assert editor.get(QUEUE).text.count("Refused the connection") == 1
    editor.post("/ledgers/demo/bulk/", {"action": "dismiss", "memory": "1:osprey-vpn"})
    assert "No agent has reported" in editor.get(QUEUE).text


def test_working_sets_are_shown_consolidated_and_cleared(editor, demo):
    excite(demo, ExciteRequest(query="laptops", session_key="chat-7"))
    assert "replaced every three years" in editor.get(SESSIONS).text
    assert "From the working set" in editor.get(ask(demo, "osprey", session_key="chat-7").explain_url).text
    made = editor.post(f"{SESSIONS}act/", {"action": "consolidate", "session_key": "chat-7"})
    assert "/memories/consolidation-" in made.url
    editor.post(f"{SESSIONS}act/", {"action": "clear", "session_key": "chat-7"})
    assert "No session is live" in editor.get(SESSIONS).text
