"""The examples and the OpenAPI schema, against a real server."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.chat_server import chat_server, completion
from tests.processes import ROOT


@pytest.fixture(scope="module")
def site(installation):
    emr = installation()
    with emr.serving("--demo") as (url, _):
        yield emr, url.rstrip("/")
    assert "Traceback" not in emr.server_log


def run(site, *command, scope="write", **variables):
    emr, url = site
    environment = emr.environment | {"EMR_URL": url, "EMR_TOKEN": emr.token("demo", scope), **variables}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, cwd=ROOT, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_curl_example(site):
    stored, recalled, unknown = map(json.loads, run(site, "sh", "examples/curl.sh").splitlines())
    assert recalled["bundle"][0]["memory_id"] == stored["id"]
    assert unknown["abstained"]


def test_the_plain_python_example(site):
    output = run(site, sys.executable, "examples/plain_python.py")
    assert "allergic to? -> answered" in output
    assert output.count("'reinforced': ['mem-") == output.count("Nothing stored answers") == 1


def test_the_tool_calling_example(site):
    def reply(body):
        last = body["messages"][-1]
        if last["role"] == "tool":
            return completion(f"{last['tool_call_id']} gave {last['content']}")
        call = {
            "name": body["tools"][0]["function"]["name"],
            "arguments": json.dumps({"query": last["content"]}),
        }
        return completion(None, "tool_calls", tool_calls=[{"id": "c1", "type": "function", "function": call}])

    with chat_server() as model:
        model.reply = reply
        script = sys.executable, "examples/tool_calling.py", "Which port does llm-gateway use?"
        output = run(site, *script, scope="read", LLM_URL=model.url, LLM_MODEL="small")
    assert output.startswith("c1 gave")
    assert "8471" in output


def test_generated_requests_get_no_server_error_and_only_documented_replies(site, tmp_path):
    emr, url = site
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{url}/api/v1/openapi.json"]
    command += ["--header", f"Authorization: Bearer {emr.token('demo', 'curate')}", "--checks", checks]
    command += ["--phases", "examples,fuzzing", "--max-examples", "15", "--seed", "1"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, check=False)
    assert done.returncode == 0, done.stdout
