"""Records a release: what it offers, and the database of an installation that is in use.

Run it on the released commit, with an empty data folder:

    EMR_DATA_DIR=$(mktemp -d) python manage.py shell -c \\
        "from tests.releases.record import record; record('tests/releases/3')"

Then run `carry_forward('tests/releases/2', 'tests/releases/3')` in the same way.
"""

import gzip
import json
from pathlib import Path

from django.conf import settings
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.test import Client

from bench.jobs import perform_run, start_run
from memory.agent import ExciteRequest, excite
from memory.curation import configure_ledger, get_ledger
from memory.demo import QUESTIONS, load_demo
from memory.models import Token
from memory.retrieval import RecallRequest, explain, recall
from memory.transfer import export_memories
from tests.releases.surface import describe_surface

LOGIN = {"username": "imani", "password": "correct horse"}
TOKEN = "emr_in-use"
QUEUED_ROWS = 400


def record(folder):
    folder = Path(folder)
    folder.mkdir(exist_ok=True)
    (folder / "surface.txt").write_text("".join(f"{line}\n" for line in sorted(describe_surface())))

    call_command("migrate", verbosity=0)
    load_demo()
    ledger, browser = get_ledger("demo"), Client(headers={"Host": "localhost"})
    configure_ledger(ledger, log_days=36_500)
    ledger.tokens.create(name="agent", scope="curate", digest=Token.digest_of(TOKEN))
    browser.force_login(User.objects.create_superuser(**LOGIN))
    explanations = _ask_and_label(ledger, browser)
    (folder / "explanations.json.gz").write_bytes(gzip.compress(json.dumps(explanations).encode()))
    _leave_work_waiting(browser)

    call_command("backup", backup := settings.DATA_DIR / "backup")
    (folder / "in-use.sqlite3.gz").write_bytes(gzip.compress(backup.read_bytes()))


def carry_forward(earlier, folder):
    """The earlier release's small database, upgraded, with the kinds of row that it could not hold."""
    earlier, folder = Path(earlier), Path(folder)
    (backup := settings.DATA_DIR / "earlier").write_bytes(
        gzip.decompress((earlier / "emr.sqlite3.gz").read_bytes())
    )
    call_command("restore", backup)
    ledger, token = get_ledger("team"), f"emr_release-{folder.name}"
    ledger.tokens.create(
        name=f"release {folder.name}", scope="write", user_id="ana", digest=Token.digest_of(token)
    )
    said = {
        "messages": [{"role": "user", "content": "Ich wohne in Graz."}],
        "user_id": "ana",
        "session_id": "one",
    }
    agent = Client(headers={"Host": "localhost", "Authorization": f"Bearer {token}"})
    assert agent.post("/api/v1/conversations", said, "application/json").status_code < 300
    configure_ledger(ledger, timezone="Europe/Vienna", require_user_id=True)
    for format in ("jsonl", "csv"):
        (folder / f"export.{format}").write_bytes("".join(export_memories(ledger, format)).encode())
    call_command("backup", backup := settings.DATA_DIR / "backup")
    (folder / "emr.sqlite3.gz").write_bytes(gzip.compress(backup.read_bytes()))


def _ask_and_label(ledger, browser):
    excite(ledger, ExciteRequest(query="When is the on-call shift handed over?", session_key="chat"))
    requests = [
        RecallRequest(query=query, profile=profile, session_key="chat")
        for profile in ("lexical", "semantic")
        for query in QUESTIONS
    ]
    requests.append(RecallRequest(query="metrics port", tags_any=["infrastructure"], token_budget=5))
    explanations = {}
    for request in requests:
        recall_id = recall(ledger, request).recall_id
        browser.post(f"/ledgers/demo/recalls/{recall_id}/label/", {"judgement": "right"})
        scored = ledger.recalls.get(pk=recall_id).findings.values_list("revision__memory__public_id")
        explanations[recall_id] = [
            explain(ledger, recall_id, one).model_dump(mode="json") for (one,) in scored
        ]
    return explanations


def _leave_work_waiting(browser):
    """Run 1 has finished and run 2 is queued. Import 2 waits for an editor, and import 3 is queued."""
    perform_run.call(start_run("core", "semantic", {}, by="imani").pk)
    start_run("core", "lexical", {"min_top_score": 0.1}, by="imani")
    rows = "".join(f"Locker {number} is on the left {'far ' * 20}side.\n" for number in range(QUEUED_ROWS))
    for name, text in {"waiting.csv": "The kiln is fired on Thursdays.\n", "queued.csv": rows}.items():
        upload = SimpleUploadedFile(name, f"content\n{text}".encode())
        browser.post("/ledgers/demo/imports/", {"files": upload})
