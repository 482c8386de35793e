import contextlib
import csv
import io
import json
import random
from datetime import UTC, datetime, timedelta

import pytest

from memory import curation
from memory.errors import InvalidError
from memory.transfer import export_memories, import_memories
from tests.ledgers import ask, edit, remember, stored, succeed
from tests.transfer.conftest import fresh_ledger

AWKWARD = [
    *[
        "=SUM(A1)",
        "'=x",
        "''+1",
        "-5",
        "@ana",
        "it's",
        "a;=b",
        'say "hi", ok',
        "two\r\nlines",
        "a\u2028b",
        "a\rb",
    ],
    *["[x]", "{y}", "投影仪", "🙂", "e\u0301", "null", "007", "1,5", "\\", "kiln", "relay port"],
]


def busy_ledger(seed):
    chance, ledger = random.Random(seed), fresh_ledger()

    def text():
        return " ".join(chance.sample(AWKWARD, chance.randint(1, 3)))

    def add(**fields):
        fields |= {
            "id": chance.choice([None, f"{chance.choice(['=', '0', 'a/', 'é'])}{chance.randrange(10**6)}"]),
            "subject": chance.choice(["", text()]),
            "tags": chance.sample(AWKWARD, chance.randint(0, 3)),
            "status": chance.choice(["draft", "verified"]),
            "confidence": chance.choice([0, 1, 1e-7, chance.random()]),
            "user_id": chance.choice([None, None, "ana"]),
            "evidence": [{"kind": text(), "note": text()}][: chance.randint(0, 1)],
            "metadata": chance.choice([{}, {text(): [1, 2.5, None, {"content": text()}], "schema": True}]),
            "created_at": datetime(2020, 1, 1, tzinfo=UTC) + timedelta(days=2000 * chance.random()),
            "valid_until": chance.choice([None, "2021-03-04", "2999-01-01T00:00:00.000001Z"]),
        }
        remember(ledger, text(), **fields)

    kinds = ["supersedes", "supports", "relates", "contradicts", "compatible"]
    changes = [
        lambda a, b: add(supersedes=a),
        lambda a, b: edit(ledger, stored(ledger, a), content=text(), reason=text()),
        lambda a, b: curation.verify_memory(ledger, a),
        lambda a, b: curation.archive_memory(ledger, a),
        lambda a, b: curation.forget_memory(ledger, a),
        lambda a, b: curation.link_memories(ledger, a, chance.choice(kinds), b),
        lambda a, b: curation.link_memories(ledger, a, "supersedes", b),
        lambda a, b: succeed(ledger, text(), a),
        lambda a, b: curation.correct(ledger, curation.Correcting(memory_ids=[a], reason=text())),
    ]
    for _ in range(30):
        add()
        ids = list(ledger.memories.values_list("public_id", flat=True))
        with contextlib.suppress(InvalidError):
            chance.choice(changes)(chance.choice(ids), chance.choice(ids))
    return ledger


def exported(ledger, format="jsonl"):
    return "".join(export_memories(ledger, format))


def carried_over(text, tmp_path):
    (path := tmp_path / "export").write_bytes(text.encode())
    import_memories(path, (ledger := fresh_ledger()).name)
    return ledger


@pytest.mark.parametrize("seed", range(4))
def test_export_import_export_is_identical(db, tmp_path, monkeypatch, seed):
    monkeypatch.setattr("memory.transfer.importing.storing.BATCH_SIZE", 7)
    original = busy_ledger(seed)
    for format in ("jsonl", "csv"):
        first = exported(original, format)
        assert exported(carried_over(first, tmp_path), format) == first
    assert len(exported(original).splitlines()) == original.memories.count()


def test_no_cell_of_a_csv_export_is_a_formula(db):
    cells = [
        cell for row in csv.reader(io.StringIO(exported(busy_ledger(0), "csv"), newline="")) for cell in row
    ]
    assert not any(cell.startswith(("=", "+", "-", "@", "\t", "\r")) for cell in cells)
    assert any(cell.startswith("'=") for cell in cells)


@pytest.fixture
def moved(ledger):
    remember(ledger, "Ana lives in Oslo.", id="oslo")
    remember(ledger, "Ana lives in Rome.", id="rome", supersedes="oslo")
    return [json.loads(line) for line in exported(ledger).splitlines()]


def test_part_of_an_export_imports_and_revives_nothing(moved, tmp_path):
    assert ask(carried_over(json.dumps(moved[0]), tmp_path), "Ana").abstained
    assert ask(carried_over(json.dumps(moved[1]), tmp_path), "Ana").ids == ["rome"]


def test_a_row_edited_in_the_file_gets_a_revision_that_says_so(moved, tmp_path):
    ledger = carried_over(json.dumps(moved[1] | {"content": "Ana lives in Lima."}), tmp_path)
    latest = ledger.memories.get().revisions.last()
    assert (latest.action, latest.snapshot["content"]) == ("edited", "Ana lives in Lima.")
