"""An installation that is upgraded with logs, labels and unfinished jobs. `record.py` made its database."""

import gzip
import json
import re
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import httpx2
import pytest

from tests.processes import call
from tests.releases.record import LOGIN, QUEUED_ROWS, TOKEN

RECORDED = sorted(path.parent for path in Path(__file__).parent.glob("*/in-use.sqlite3.gz"))


@pytest.fixture(scope="module", params=RECORDED, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture(scope="module")
def upgraded(release, installation):
    """A logged-in browser on today's server. SQLite opens the file in place, and PostgreSQL restores it."""
    emr = installation()
    emr.data_dir.mkdir()
    path = emr.data_dir / "emr.sqlite3"
    path.write_bytes(gzip.decompress((release / "in-use.sqlite3.gz").read_bytes()))
    with closing(sqlite3.connect(path)) as database, database:
        # Uploads and working sets expire within a day, so the upgrade has to happen on that day.
        database.execute("UPDATE memory_import SET heartbeat = datetime('now')")
        database.execute("UPDATE memory_workingset SET expires_at = datetime('now', '+1 day')")
    if emr.environment["DATABASE_URL"]:
        emr.run("restore", path)
    assert "demo: sound" in emr.run("shell", "--no-imports", "--command", CHECK_AFTER_A_RECALL)
    with emr.serving() as (url, _), httpx2.Client(base_url=url, follow_redirects=True, timeout=60) as browser:
        browser.get("/accounts/login/")
        post(browser, "/accounts/login/", **LOGIN)
        yield browser


# Vectors are derived, and a recall makes them again if the embedder has changed since the release.
CHECK_AFTER_A_RECALL = """
from django.core.management import call_command
call_command("recall", "metrics port", ledger="demo")
call_command("check_ledgers")
"""


def post(browser, path, **fields):
    return browser.post(path, data=fields | {"csrfmiddlewaretoken": browser.cookies["csrftoken"]})


def page_once_it_says(browser, path, words):
    for _ in range(300):
        if words in (page := browser.get(path).raise_for_status().text):
            return page
        time.sleep(0.2)
    raise TimeoutError(f"{path} never said {words!r}.")


def test_logged_recalls_explain_themselves_as_they_did(release, upgraded):
    explanations = json.loads(gzip.decompress((release / "explanations.json.gz").read_bytes()))
    assert sum(map(len, explanations.values())) > 20
    for recall_id, recorded in explanations.items():
        page = upgraded.get(f"/ledgers/demo/recalls/{recall_id}/").raise_for_status().text
        assert "Labelled by imani" in page
        assert upgraded.get(f"/ledgers/demo/recalls/{recall_id}/what-if/").status_code == 200
        for then in recorded:
            now = call(f"{upgraded.base_url}api/v1/recalls/{recall_id}/explain/{then['memory_id']}", TOKEN)
            assert then.items() <= now.items()
            assert then["memory_id"] in page


def test_labels_and_the_working_set_are_there(upgraded):
    assert "Held-out labels" in upgraded.get("/ledgers/demo/labels/trial/").text
    working_set = call(f"{upgraded.base_url}api/v1/working-sets/chat", TOKEN)
    assert [one["memory_id"] for one in working_set["stm"]] == ["oncall-handover"]


def test_a_finished_run_explains_its_failures_and_a_queued_one_finishes(upgraded):
    cases = set(re.findall(r"/bench/1/cases/[\w-]+/", upgraded.get("/bench/1/").text))
    assert {upgraded.get(case).status_code for case in cases} == {200}
    page_once_it_says(upgraded, "/bench/2/", "/bench/2/cases/")
    assert upgraded.get("/bench/compare/?run=1&run=2").status_code == 200


def test_waiting_and_queued_uploads_are_imported(upgraded):
    assert "The kiln is fired on Thursdays." in upgraded.get("/ledgers/demo/imports/2/").text
    post(upgraded, "/ledgers/demo/imports/2/", action="import")
    assert "Thursdays" in upgraded.get("/ledgers/demo/memories/?q=kiln").text
    assert str(QUEUED_ROWS) in page_once_it_says(upgraded, "/ledgers/demo/imports/3/", "Locker 0")
