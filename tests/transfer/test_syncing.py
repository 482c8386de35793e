"""Keeping a ledger in step with files that people go on editing."""

import json
import random
from importlib import import_module

import pytest
from django.apps import apps
from django.core.management import call_command
from django.db import connection

from memory.curation import archive_memory, keep_one, undo_import, verify_memory
from memory.models import Displacement
from memory.transfer import import_memories
from tests.ledgers import TRUSTED, edit, remember, stored, write_jsonl
from tests.transfer.conftest import write_files

BEFORE = ["Lives in Leeds", "Keeps bees", "Smokes a pipe"]
AFTER = ["Sings bass", "Lives in York", "Keeps bees"]


@pytest.fixture
def sync(ledger, tmp_path):
    def sync(bullets, folder="family", **options):
        text = "".join(f"- {one}\n" for one in bullets)
        path = write_files(tmp_path / folder, {"dad.md": f"# Dad\n{text}"})
        return import_memories(path, ledger.name, **{"sync": True} | options)

    return sync


def live(ledger):
    return sorted(ledger.memories.unretired().values_list("content", flat=True))


def saying(ledger, content):
    return ledger.memories.filter(content=content).last().record()


def test_it_adds_supersedes_and_archives_after_a_preview_that_writes_nothing(ledger, sync):
    sync(BEFORE, sync=False)
    unchanged, preview = saying(ledger, "Keeps bees"), sync(AFTER, dry_run=True)
    assert [(one.before, one.after) for one in preview.replaced] == [("Lives in Leeds", "Lives in York")]
    assert ([one.before for one in preview.archived], live(ledger)) == (["Smokes a pipe"], sorted(BEFORE))

    sync(AFTER)
    assert (live(ledger), saying(ledger, "Keeps bees")) == (sorted(AFTER), unchanged)
    assert saying(ledger, "Lives in Leeds").superseded_by == saying(ledger, "Lives in York").id
    assert saying(ledger, "Smokes a pipe").status == "archived"
    assert sync(AFTER).import_id is None


def test_it_touches_only_what_its_own_source_brought(ledger, sync):
    remember(ledger, "Keeps bees", subject="Dad")
    sync(["Lives in Hull"], "other/family")
    assert "give it in --source" in sync(BEFORE).notes[0]
    sync(["Sings bass"])
    assert live(ledger) == ["Keeps bees", "Lives in Hull", "Sings bass"]


def test_a_folder_that_moves_keeps_its_source_by_name(ledger, sync):
    sync(BEFORE, source="family")
    sync(AFTER, "moved", source="family")
    assert live(ledger) == sorted(AFTER)


def test_after_any_edits_the_ledger_says_what_the_file_says_and_each_sync_can_be_undone(ledger, sync):
    chance, states = random.Random(0), [([], None)]
    for _ in range(15):
        bullets = chance.sample(sorted({*BEFORE, *AFTER}), chance.randint(1, 4))
        if import_id := sync(bullets).import_id:
            states.append((sorted(bullets), import_id))
        assert live(ledger) == sorted(bullets)
    while import_id := states.pop()[1]:
        undo_import(ledger, import_id)
        assert live(ledger) == states[-1][0]


def test_an_editors_work_stands_until_the_line_changes(ledger, sync):
    sync(BEFORE)
    edit(ledger, saying(ledger, "Lives in Leeds"), content="His home is Headingley")
    archive_memory(ledger, saying(ledger, "Keeps bees").id)
    sync(BEFORE)
    assert live(ledger) == ["His home is Headingley", "Smokes a pipe"]
    sync(AFTER)
    assert live(ledger) == ["Lives in York", "Sings bass"]


def test_a_changed_line_only_proposes_to_replace_a_verified_memory(ledger, sync):
    sync(["Lives in Leeds"])
    verify_memory(ledger, saying(ledger, "Lives in Leeds").id)
    assert sync(["Lives in York"]).replaced[0].awaits_an_editor
    assert sync(["Lives in York"]).archived == ()
    verify_memory(ledger, saying(ledger, "Lives in York").id)
    assert live(ledger) == ["Lives in York"]


def test_one_persons_line_never_replaces_anothers(ledger, tmp_path):
    for mum, dad in (("- Lives in Leeds", ""), ("", "- Lives in Leeds")):
        write_files(tmp_path, {"mum.md": f"- Paints\n{mum}", "dad.md": f"- Sings\n{dad}"})
        summary = import_memories(tmp_path, ledger.name, sync=True)
    assert (summary.replaced, [one.subject for one in summary.archived]) == ((), ["mum"])


def test_a_file_that_cannot_be_read_is_not_taken_for_deleted(ledger, sync, tmp_path):
    write_files(tmp_path / "family", {"mum.md": "- Paints"})
    sync(BEFORE)
    write_files(tmp_path / "family", {"mum.md": random.Random(0).randbytes(500)})
    assert sync(BEFORE, skip_bad_rows=True).archived == ()
    (tmp_path / "family/mum.md").unlink()
    assert [one.before for one in sync(BEFORE).archived] == ["Paints"]


def test_a_row_with_an_id_follows_its_content_and_its_state(ledger, tmp_path):
    path = tmp_path / "rows.json"
    for content, state in [
        ("Port 80", "active"),
        ("TLS only", "active"),
        ("Port 80", "active"),
        ("Port 80", "paused"),
    ]:
        path.write_text(json.dumps([{"id": "web", "content": content, "state": state}]))
        import_memories(path, ledger.name, sync=True)
        assert live(ledger) == [content] * (state == "active")
    assert stored(ledger, "web").superseded_by == saying(ledger, "TLS only").id


def test_the_command_shows_the_changes(ledger, sync, tmp_path, capsys):
    sync(BEFORE)
    sync(AFTER, dry_run=True)
    call_command("import_memories", tmp_path / "family", "--ledger", ledger.name, "--sync", "--dry-run")
    shown = capsys.readouterr().out
    assert "2 new, 1 already there, 1 replaced, 1 archived" in shown
    assert "line 3: 'Lives in York' replaces 'Lives in Leeds'" in shown


@pytest.mark.parametrize(
    ("later", "status"), [(None, "verified"), ("replaced", "archived"), ("archived again", "archived")]
)
@pytest.mark.parametrize("before_the_upgrade", [False, True])
def test_undoing_restores_the_loser_of_a_conflict_unless_a_later_decision_stands(
    ledger, tmp_path, later, status, before_the_upgrade
):
    remember(ledger, "The relay listens on port 3479.", id="old", **TRUSTED)
    path = write_jsonl(tmp_path / "rows.jsonl", {"id": "new", "content": "The relay listens on port 9000."})
    import_id = import_memories(path, ledger.name).import_id
    keep_one(ledger, {"old": 1, "new": 1}, "new", by="editor")
    if later == "replaced":
        remember(ledger, "The relay listens on port 22.", supersedes="new", **TRUSTED)
    elif later:
        verify_memory(ledger, "old")
        archive_memory(ledger, "old")
    if before_the_upgrade:
        Displacement.objects.all().delete()
        migration = import_module("memory.migrations.0009_earlier_imports")
        migration.note_lost_conflicts(apps, connection.schema_editor())
    undo_import(ledger, import_id)
    assert stored(ledger, "old").status == status
