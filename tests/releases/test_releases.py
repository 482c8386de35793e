"""What each release stored must open whole. The numbered folders beside this file are never edited."""

import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import httpx2
import pytest

from memory.transfer import export_memories, import_memories
from tests.ledgers import ask
from tests.processes import call

pytestmark = pytest.mark.parametrize(
    "release", sorted(Path(__file__).parent.glob("[0-9]*")), ids=lambda folder: folder.name
)
COUNT_ROWS = """
import json
from django.apps import apps
print(json.dumps({model._meta.db_table: model.objects.count() for model in apps.get_models(True)}))
"""


def without_added_keys(now, then):
    if isinstance(then, dict):
        return {key: without_added_keys(now[key], value) for key, value in then.items()}
    if isinstance(then, list):
        return [without_added_keys(*pair) for pair in zip(now, then, strict=True)]
    return now


def assert_holds_all_of(release, exported, ignoring=()):
    """A later version may add keys, but may not drop or change one."""
    released = [json.loads(line) for line in (release / "export.jsonl").read_bytes().splitlines()]
    for then, now in zip(released, map(json.loads, exported.splitlines()), strict=True):
        kept = {key: then[key] for key in then.keys() - {"schema", *ignoring}}
        assert without_added_keys(now, kept) == kept


@pytest.mark.parametrize(
    ("format", "lacks"), [("jsonl", ()), ("csv", ("history", "reinforcements", "corrections"))]
)
def test_its_export(release, ledger, format, lacks):
    import_memories(release / f"export.{format}", ledger.name)
    assert_holds_all_of(release, "".join(export_memories(ledger)), ignoring=lacks)
    assert ask(ledger, "relay port").ids == ["relay"]


@pytest.mark.parametrize("opened", [pytest.param("in place", marks=pytest.mark.sqlite_only), "as a backup"])
def test_its_database(release, emr, opened):
    path = emr.data_dir / ("emr.sqlite3" if opened == "in place" else "backup")
    emr.data_dir.mkdir()
    path.write_bytes(gzip.decompress((release / "emr.sqlite3.gz").read_bytes()))
    with closing(sqlite3.connect(path)) as database:
        tables = [name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        stored = [name for name in tables if name.startswith("memory_") and name != "memory_embedding"]
        rows = {name: database.execute(f"SELECT count(*) FROM {name}").fetchone()[0] for name in stored}
        [(recall_id,)] = database.execute("SELECT recall_id FROM memory_label")
    if opened == "as a backup":
        emr.run("restore", path)

    assert_holds_all_of(release, emr.run("export_memories", "--ledger", "team"))
    assert rows.items() <= json.loads(emr.run("shell", "--no-imports", "--command", COUNT_ROWS)).items()
    with emr.serving() as (url, _), httpx2.Client(base_url=url) as browser:
        token = f"emr_release-{release.name}"
        reply = call(f"{url}api/v1/recall", token, {"query": "Which port does the relay listen on?"})
        assert (reply["bundle"][0]["memory_id"], reply["provenance"][0]["components"]["reinforcement"]) == (
            "relay",
            1.05,
        )
        assert call(f"{url}api/v1/recalls/{recall_id}/explain/relay", token)["as_of"] != "now"
        assert call(f"{url}api/v1/working-sets/chat", token)["stm"][0]["memory_id"] == "kiln-new"

        browser.get("/accounts/login/")
        login = {
            "username": "imani",
            "password": "correct horse",
            "csrfmiddlewaretoken": browser.cookies["csrftoken"],
        }
        browser.post("/accounts/login/", data=login)
        for page in ("", "memories/relay/", "labels/", "conflicts/", "imports/1/", "settings/"):
            assert browser.get(f"/ledgers/team/{page}").status_code == 200
