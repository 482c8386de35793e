import json

import pytest
from django.core.management import CommandError, call_command

from memory.access.permissions import find_token
from tests.ledgers import remember, write_jsonl

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def run(capsys):
    def run(*arguments):
        call_command(*map(str, arguments))
        return capsys.readouterr().out

    return run


def test_from_a_file_to_an_answer(run, tmp_path):
    path = write_jsonl(tmp_path / "m.jsonl", {"id": "m", "content": "The relay listens on port 3479."})
    preview = run("import_memories", path, "--ledger", "ops", "--dry-run")
    assert "Would import" in preview
    assert "line 1: 'The relay listens" in preview
    assert "1 new" in run("import_memories", path, "--ledger", "ops")
    assert "[m] The relay listens" in run("recall", "relay port", "--ledger", "ops")
    assert "pass min_top_score" in run("recall", "relay port", "--ledger", "ops", "--explain")
    assert json.loads(run("recall", "pizza", "--ledger", "ops", "--json"))["verdict"] == "nothing"


def test_a_recall_takes_a_mode_and_a_threshold(run, ledger):
    remember(ledger, "The relay listens on port 3479.")
    asked = "recall", "relay owner", "--ledger", "team", "--mode", "context"
    assert "may not answer it" in run(*asked)
    assert "3479" not in json.loads(run(*asked, "--threshold", 0.9, "--json"))["context"]


def test_a_recall_takes_a_moment_to_count_from_and_one_to_look_back_to(run, ledger):
    remember(ledger, "Deployed the mailer.", id="m", created_at="2025-03-04T12:00:00Z")
    asked = "recall", "What did I deploy yesterday?", "--ledger", "team", "--asked-at", "2025-03-05"
    assert "period: 4 March 2025\n  [m] Deployed" in run(*asked)
    assert "[m]" not in run(*asked, "--as-of", "2025-03-01")


def test_the_token_is_the_last_line(run):
    run("create_ledger", "ops")
    secret = run("create_token", "--ledger", "ops", "--scope", "write", "--name", "bot").splitlines()[-1]
    assert find_token(secret).scope == "write"
    run("revoke_token", "bot", "--ledger", "ops")
    assert find_token(secret) is None


def test_settings_are_changed_and_shown(run, ledger):
    assert "log_days=7" in run("configure_ledger", "team", "log_days=7")
    assert "log_days=30" in run("configure_ledger", "team", "log_days=")


def test_stored_text_cannot_drive_the_terminal(run, ledger):
    remember(ledger, "relay \x1b[2J\nanswered")
    output = run("recall", "relay", "--ledger", "team")
    assert ("\x1b" in output, len(output.splitlines())) == (False, 2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["create_ledger", "team"], "already"),
        (["create_ledger", "my ledger"], "letters, digits"),
        (["create_token", "--ledger", "missing", "--scope", "read"], "no ledger 'missing'"),
        (["recall", "", "--ledger", "team"], "query"),
        (["recall", "a\udcff", "--ledger", "team"], "surrogate"),
        (["configure_ledger", "team", "colour=red"], "colour: unknown field"),
        (["bench", "--suite", "missing"], "neither a folder nor one of"),
    ],
)
def test_mistakes_get_a_message(run, ledger, arguments, message):
    with pytest.raises(CommandError, match=message):
        run(*arguments)
