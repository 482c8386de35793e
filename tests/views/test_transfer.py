import json
import re
from datetime import timedelta

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from memory.curation import forget_memory
from memory.models import Upload
from memory.transfer import jobs
from tests.searching import everything_stored

IMPORTS = "/ledgers/demo/imports/"


def upload(client, *texts):
    files = [SimpleUploadedFile(f"{number}.txt", text.encode()) for number, text in enumerate(texts)]
    return client.post(IMPORTS, {"files": files}).url


def test_an_upload_is_previewed_imported_and_undone(editor, demo):
    before = demo.memories.count()
    page = upload(editor, "content,confidence\nThe kiln fires on Mondays.,1\nBad,7\n")
    assert "<dt>line 3</dt><dd>confidence" in editor.get(page).text
    editor.post(page, {"action": "import"})
    assert demo.memories.count() == before

    editor.post(page, {"action": "import", "skip_bad_rows": ""})
    assert demo.memories.last().revisions.get().actor == "editor"
    assert (demo.memories.count(), Upload.objects.count()) == (before + 1, 0)
    assert "deletes the 1 memory" in editor.get(page).text
    editor.post(page, {"action": "undo"})
    assert "kiln" not in everything_stored()


def test_a_preview_shows_rows_until_something_is_forgotten(editor, demo):
    rows = "".join(f"Kiln {number} is <b>hot</b>.,14/03/2026\n" for number in range(9))
    page = upload(editor, f"content,created at\n{rows}Zoë glazes.,\n")
    shown = editor.get(page).text
    assert all(text in shown for text in ("Kiln 0 is &lt;b&gt;", "14 Mar 2026", "Zoë glazes."))
    assert "Kiln 8" not in shown
    forget_memory(demo, "tomas-birthday")
    assert "glazes" not in everything_stored()


def test_an_ambiguous_date_is_settled_on_the_page(editor, demo):
    page = upload(editor, "content,created at\nThe kiln was lit.,03/04/2026\n")
    assert "nothing that settles it. Set “Date order”" in editor.get(page).text
    assert editor.post(page, {"action": "check", "encoding": "klingon"}).status_code == 422
    editor.post(page, {"action": "check", "date_order": "day-first"})
    editor.post(page, {"action": "import"})
    assert demo.memories.last().created_at.month == 4


def test_the_page_names_no_flag(editor, demo):
    for data in ("content\nAnna’s café".encode("cp1252"), "content\nАнна живёт в Осло.".encode("cp1251")):
        shown = editor.get(editor.post(IMPORTS, {"files": SimpleUploadedFile("a.csv", data)}).url).text
        assert ("“Encoding”" in shown, re.findall(r" --[a-z]+", shown)) == (True, [])


def test_a_column_changed_since_the_preview_is_previewed_before_it_is_imported(editor, demo):
    before, page = demo.memories.count(), upload(editor, "Note,Owner\nFires on Mondays.,ana")
    choices = {"action": "import", "column-0": "content", "column-1": "user_id"}
    assert "user_id: ana" in editor.post(page, choices, follow=True).text
    assert demo.memories.count() == before
    editor.post(page, choices)
    assert demo.memories.last().user_id == "ana"


def test_an_upload_keeps_an_earlier_one_in_step(editor, demo):
    editor.post(upload(editor, "# Kiln\n- Fires on Mondays.\n- Is blue."), {"action": "import"})
    source, page = demo.imports.first().source, upload(editor, "# Kiln\n- Fires on Fridays.")
    shown = editor.post(page, {"action": "check", "sync": source}, follow=True).text
    assert all(text in shown for text in ("<del>Fires on Mondays.", "To be archived", "Is blue."))
    editor.post(page, {"action": "import", "sync": source})
    kiln = demo.memories.filter(subject="Kiln")
    assert [one.content for one in kiln.unretired()] == ["Fires on Fridays."]
    assert "Mondays" not in str(list(demo.imports.values()))
    editor.post(page, {"action": "undo"})
    assert [one.content for one in kiln.unretired()] == ["Fires on Mondays.", "Is blue."]


def test_a_large_upload_waits_for_the_worker_and_can_be_run_again_if_that_stops(editor, demo, monkeypatch):
    monkeypatch.setattr(jobs, "DONE_AT_ONCE_BYTES", 0)
    page = upload(editor, "# Kiln\n- Fires on Mondays.", "# Glaze\n- Needs cone 10.")
    assert "Reading the file" in editor.get(page).text
    jobs.perform_import.call(demo.imports.first().pk)
    editor.post(page, {"action": "import"})
    assert "Finish the import" not in editor.get(page).text
    demo.imports.update(heartbeat=timezone.now() - timedelta(minutes=2))
    assert "Finish the import" in editor.get(page).text
    jobs.perform_import.call(demo.imports.first().pk)
    assert "<b>2</b> added" in editor.get(page).text


def test_a_waiting_upload_goes_when_it_is_old_or_holds_a_forgotten_memory(editor, demo):
    upload(editor, json.dumps({"content": "Tomas's birthday is on 14 March."}))
    forget_memory(demo, "tomas-birthday")
    upload(editor, json.dumps({"content": "The kiln fires on Mondays."}))
    Upload.discard_old()
    assert [b"kiln" in bytes(one.data) for one in Upload.objects.all()] == [True]
    demo.imports.update(heartbeat=timezone.now() - timedelta(days=2))
    Upload.discard_old()
    assert not Upload.objects.exists()


def test_an_export_is_streamed(reviewer, demo):
    response = reviewer.get("/ledgers/demo/export/")
    assert response["Content-Disposition"] == 'attachment; filename="demo.jsonl"'
    assert len(b"".join(response.streaming_content).splitlines()) == demo.memories.count()
    assert next(iter(reviewer.get("/ledgers/demo/export/?format=csv"))) == b"\xef\xbb\xbf"
    assert reviewer.get("/ledgers/demo/export/?format=pdf").status_code == 422
