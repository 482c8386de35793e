import logging
import sqlite3

import httpx2
import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.ledgers import ask, remember
from tests.processes import call


def test_the_documented_proxy_settings_pass_the_deployment_check(installation):
    emr = installation(EMR_BEHIND_TLS="1", EMR_ALLOWED_HOSTS="emr.example.com")
    with emr.start("check", "--deploy", "--fail-level", "WARNING") as check:
        said = "".join(check.communicate())
    has_the_bug = not emr.environment["DATABASE_URL"] and sqlite3.sqlite_version_info < (3, 51, 3)
    assert check.returncode == 0
    assert ("WAL-reset bug" if has_the_bug else "no issues (0 silenced)") in said
    with emr.serving() as (url, _):
        assert httpx2.get(f"{url}accounts/login/").status_code == 301
        proxied = httpx2.get(
            f"{url}accounts/login/", headers={"X-Forwarded-Proto": "https", "Host": "emr.example.com"}
        )
        assert "Secure" in proxied.headers["Set-Cookie"]


def test_metrics_need_their_token_and_count_verdicts(client, ledger, settings):
    def scrape(token):
        return client.get("/metrics", headers={"Authorization": f"Bearer {token}"})

    def counts():
        families = text_string_to_metric_families(scrape("sesame").text)
        return {(one.name, *one.labels.values()): one.value for family in families for one in family.samples}

    assert scrape("").status_code == 404
    settings.METRICS_TOKEN = "sesame"
    assert scrape("guess").status_code == 401
    remember(ledger, "The kiln is hot.")
    before = counts()
    ask(ledger, "kiln"), ask(ledger, "kiln"), ask(ledger, "pizza")
    after = counts()
    expected = {
        ("emr_recalls_total", "lexical", "answered"): 2,
        ("emr_recalls_total", "lexical", "nothing"): 1,
        ("emr_recall_seconds_count", "lexical"): 3,
        ("emr_stage_seconds_count", "gate"): 3,
    }
    assert {key: after[key] - before.get(key, 0) for key in expected} == expected


def test_a_servers_log_holds_no_text_or_token(emr):
    with emr.serving("--demo") as (url, _):
        token = emr.token("demo")
        call(f"{url}api/v1/memories", token, {"content": "The zebra code is 4417."})
        call(f"{url}api/v1/recall", token, {"query": "zebra code"})
        headers = {"Authorization": f"Bearer {token}", "Accept": "application/json, text/event-stream"}
        httpx2.get(f"{url}ledgers/demo/recall/?q=zebra")
        for path in ("api/v1/memories", "mcp"):
            for body in (
                {"zebra": "zebra"},
                {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": ["zebra"]}},
            ):
                httpx2.post(url + path, json=body, headers=headers)
    assert "zebra" not in emr.server_log
    assert token not in emr.server_log


def test_a_crash_is_logged_without_its_message():
    with pytest.raises(ValueError, match="zebra") as crash:
        int("ZEBRA".lower())
    record = logging.makeLogRecord({"msg": "Failed", "exc_info": (crash.type, crash.value, crash.tb)})
    logged = logging.getLogger().handlers[0].format(record)
    assert (logged.endswith("ValueError"), "zebra" in logged) == (True, False)
