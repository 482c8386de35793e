"""An installed copy, from outside the checkout. `.ci/package` makes one and names it."""

import json
import os
import re
from pathlib import Path

import httpx2
import pytest

from tests.processes import call

INSTALLED = os.environ.get("EMR_TEST_INSTALLED")
pytestmark = pytest.mark.skipif(not INSTALLED, reason=".ci/package runs these")


@pytest.fixture
def emr(installation):
    emr = installation()
    emr.program = [f"{INSTALLED}/bin/emr"]
    return emr


def test_it_takes_under_300_mb_apart_from_bytecode():
    files = [file for file in Path(INSTALLED).rglob("*") if file.suffix != ".pyc"]
    assert sum(file.lstat().st_size for file in files) < 300e6


def test_it_serves_pages_static_files_and_the_fitted_gate(emr):
    assert INSTALLED in emr.run("shell", "--no-imports", "--command", "import memory; print(memory.__file__)")
    with (
        emr.serving("--demo") as (url, banner),
        httpx2.Client(base_url=url, follow_redirects=True) as browser,
    ):
        browser.get("/accounts/login/")
        login = {"username": "admin", "password": re.search(r"password: (\S+)", banner)[1]}
        browser.post("/accounts/login/", data=login | {"csrfmiddlewaretoken": browser.cookies["csrftoken"]})
        page = browser.get("/ledgers/demo/recall/", params={"q": "llm-gateway port"}).text
        assert "8471" in page
        assets = re.findall(r'"(/static/[^"]+)"', page + browser.get("/api/v1/docs").text)
        assert {browser.get(asset).status_code for asset in assets} == {200}
        reply = call(f"{url}api/v1/recall", emr.token("demo"), {"query": "When is Imani's birthday?"})
        assert (reply["profile"], reply["abstained"]) == ("semantic", True)


def test_it_runs_a_shipped_suite(emr):
    assert json.loads(emr.run("bench", "--profile", "lexical", "--json"))["together"]["cases"] == 130
