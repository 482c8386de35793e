import json
from dataclasses import replace
from datetime import timedelta

import pytest
from django.utils import timezone

from memory.curation import get_ledger
from memory.errors import InvalidError
from memory.models import Ledger
from memory.transfer import import_memories
from tests.ledgers import ask, remember, stored, write_jsonl

pytestmark = pytest.mark.django_db

ROWS = [
    {"id": "rome", "content": "Zoë lives in Rome.", "supersedes": "oslo", "status": "verified"},
    {"id": "oslo", "content": "Zoë lives in Oslo.", "status": "verified"},
    {"content": "The café closes at six – “sharp”.", "status": "archived"},
    {"content": "Drinks tea.", "user_id": "ana", "links": [{"kind": "relates", "target": "rome"}]},
]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "memories.jsonl"


def test_an_import_creates_the_ledger_and_is_recallable(path):
    summary = import_memories(write_jsonl(path, *ROWS), "new")
    assert (summary.new, summary.duplicates, summary.personal) == (4, 0, 1)
    assert ask(get_ledger("new"), "Where does Zoe live?").ids == ["rome"]


def test_importing_twice_changes_nothing(path, ledger):
    import_memories(write_jsonl(path, *ROWS, ROWS[2]), ledger.name)
    before = ledger.memories.records(), ledger.changes.count()
    assert import_memories(path, ledger.name).duplicates == 5
    assert (ledger.memories.records(), ledger.changes.count()) == before
    assert len(before[0]) == 4


def test_a_dry_run_counts_the_same_and_writes_nothing(path):
    preview = import_memories(write_jsonl(path, *ROWS, *ROWS), "new", dry_run=True)
    assert not Ledger.objects.exists()
    assert preview == replace(import_memories(path, "new"), import_id=None, sample=preview.sample)


def test_running_an_interrupted_import_again_finishes_its_links(path, ledger):
    remember(ledger, "Zoë lives in Rome.", id="rome", status="verified")
    import_memories(write_jsonl(path, *ROWS), ledger.name)
    assert stored(ledger, "oslo").superseded_by == "rome"


def test_ages_dates_and_unknown_fields(path, ledger):
    write_jsonl(
        path,
        {
            "id": 1,
            "content": "One",
            "age_hours": 48,
            "subject": None,
            "status": " Verified",
            "valid_until": "",
        },
        {"id": 2, "Content": "Two", "Created at": "2026-03-01T19:00:00-08:00", "userId": "ana"},
        {"id": 3, "content": "Three\u2028lines", "colour": "red", "metadata": {"size": 2}},
    )
    assert import_memories(path, ledger.name).other_fields == ("colour",)
    one, two, three = ledger.memories.records()
    assert abs(timezone.now() - timedelta(hours=48) - one.created_at) < timedelta(minutes=5)
    assert one.status == "verified"
    assert (two.created_at.isoformat(), two.user_id) == ("2026-03-02T03:00:00+00:00", "ana")
    assert (three.content, three.metadata) == ("Three\u2028lines", {"size": 2, "colour": "red"})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "\n \n"])
def test_a_file_as_people_save_it_reads_like_a_clean_one(path, ledger, encoding, newline):
    path.write_bytes(newline.join(json.dumps(row, ensure_ascii=False) for row in ROWS).encode(encoding))
    import_memories(path, ledger.name)
    assert [memory.content for memory in ledger.memories.all()] == [row["content"] for row in ROWS]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"content": "torn', "line 2: not valid JSON"),
        ('{"content": "a", "valid_until": 20301231}', "line 2: valid_until"),
        ("[1]", "line 2: should be a JSON object"),
        ('{"content": "a", "type": "rumour"}', "line 2: type"),
        (r'{"content": "a\u0000"}', "line 2: content: contains a NUL"),
        (r'{"content": "a\ud83d"}', "line 2: content: contains half a surrogate"),
        ('{"content": "a", "age_hours": 1e99}', "line 2: age_hours"),
        ('{"content": "Other", "id": "first"}', "line 2: id"),
        ('{"content": "a", "supersedes": "missing"}', "line 2: supersedes: there is no memory"),
        ('{"content": "a", "id": "a", "supersedes": "a"}', "line 2: supersedes: .* itself"),
        ('{"content": "a", "user_id": "ana", "supersedes": "first"}', "line 2: supersedes: .* user_id"),
    ],
)
def test_a_bad_line_is_named_and_nothing_is_imported(path, line, message):
    path.write_text(f'{{"id": "first", "content": "Sound"}}\n{line}\n')
    with pytest.raises(InvalidError, match=message):
        import_memories(path, "new")
    assert not Ledger.objects.exists()


def test_a_circle_through_stored_memories_is_refused_beforehand(path, ledger):
    remember(ledger, "One", id="a")
    remember(ledger, "Two", id="b", supersedes="a")
    write_jsonl(path, {"content": "New"}, {"id": "a", "content": "One", "supersedes": "b"})
    with pytest.raises(InvalidError, match=r"line 2: .* circle"):
        import_memories(path, ledger.name)
    assert ledger.memories.count() == 2


def test_a_missing_or_empty_file_is_a_clear_error(path):
    with pytest.raises(InvalidError, match="is empty"):
        import_memories(write_jsonl(path.with_name("empty")), "new")
    with pytest.raises(InvalidError, match="No such file"):
        import_memories(path, "new")


def test_a_row_marked_as_replaced_stays_out_of_recall(path, ledger):
    import_memories(write_jsonl(path, {"content": "Lives in Oslo.", "superseded_by": "absent"}), ledger.name)
    assert ask(ledger, "Oslo").abstained


def test_a_draft_row_cannot_retire_a_verified_memory_by_repeating_another(path, ledger):
    remember(ledger, "Lives in Oslo.", id="oslo", status="verified")
    remember(ledger, "Lunch is at noon.", status="verified")
    import_memories(write_jsonl(path, {"content": "Lunch is at noon.", "supersedes": "oslo"}), ledger.name)
    assert stored(ledger, "oslo").superseded_by is None
