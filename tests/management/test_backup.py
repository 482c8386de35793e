import sqlite3
from contextlib import closing

import pytest
from django.core.management import CommandError, call_command

from memory.models import Embedding, Memory
from tests.ledgers import ask, remember
from tests.processes import call


def test_a_running_installation_is_backed_up_restored_and_recalls(emr, installation, tmp_path):
    backup = tmp_path / "backup.emr"
    with emr.serving("--demo") as (url, _):
        token = emr.token("demo")
        before = emr.run("export_memories", "--ledger", "demo")
        emr.run("backup", backup)
        call(f"{url}api/v1/memories/gateway-address", token, method="DELETE")
        call(f"{url}api/v1/memories", token, {"content": "The kiln fires on Mondays."})

        assert "--replace" in emr.start("restore", backup).communicate()[1]
        emr.run("restore", backup, "--replace")
        assert "8471" in call(f"{url}api/v1/recall", token, {"query": "llm-gateway port"})["context"]
        assert call(f"{url}api/v1/recall", token, {"query": "When does the kiln fire?"})["abstained"]
        assert call(f"{url}api/v1/memories", token, {"content": "Written after the restore."})["version"] == 1

    elsewhere = installation()
    elsewhere.run("restore", backup)
    assert elsewhere.run("export_memories", "--ledger", "demo") == before
    assert "8471" in elsewhere.run("recall", "llm-gateway port", "--ledger", "demo")


def test_a_bad_backup_is_refused_and_changes_nothing(emr, tmp_path):
    emr.run("create_ledger", "kept")
    emr.run("backup", sound := tmp_path / "sound")
    assert "exists already" in emr.start("backup", sound).communicate()[1]
    (tmp_path / "torn").write_bytes(sound.read_bytes()[:20_000])
    with closing(sqlite3.connect(sound)) as later, later:
        later.execute(
            "INSERT INTO django_migrations (app, name, applied) VALUES ('memory', '9999_x', '2999-01-01')"
        )
    for name, cause in {
        "torn": "not a sound backup",
        "absent": "not a sound backup",
        "sound": "later version",
    }.items():
        assert cause in emr.start("restore", tmp_path / name, "--replace").communicate()[1]
    assert "already a ledger" in emr.start("create_ledger", "kept").communicate()[1]


def test_the_check_finds_what_went_behind_the_write_path_and_mends_it(semantic_ledger, capsys):
    ledger = semantic_ledger
    for name, content in {
        "kiln": "The kiln is hot.",
        "van": "The van is blue.",
        "tea": "Ana likes tea.",
    }.items():
        remember(ledger, content, id=name)
    call_command("check_ledgers")
    Memory.objects.filter(public_id="kiln").update(content="The relay listens on port 3479.")
    Embedding.objects.filter(memory__public_id="van").update(
        vector=Embedding.objects.get(memory__public_id="tea").vector
    )
    assert ask(ledger, "relay port").abstained

    with pytest.raises(CommandError, match="--rebuild"):
        call_command("check_ledgers")
    report = capsys.readouterr().out
    assert "indexes lack it: 1, such as kiln" in report
    assert "stored again: 1, such as kiln" in report
    assert "damaged vectors: 2, such as kiln, van" in report
    call_command("check_ledgers", "--rebuild")
    call_command("check_ledgers")
    assert ask(ledger, "relay port").ids == ["kiln"]
