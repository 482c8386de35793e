from pathlib import Path
from uuid import uuid4

import pytest

from memory.curation import configure_ledger, create_ledger
from memory.transfer import import_memories

SAMPLES = Path(__file__).with_name("samples")


def fresh_ledger():
    ledger = create_ledger(uuid4().hex)
    configure_ledger(ledger, profile="lexical")
    return ledger


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
    return folder


@pytest.fixture
def imported(db, tmp_path):
    """The memories that these bytes give a new ledger. By default the file's name says nothing of them."""

    def imported(data, name="upload", **options):
        path, ledger = tmp_path / name, fresh_ledger()
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        imported.summary = import_memories(path, ledger.name, **options)
        return ledger.memories.records()

    return imported
