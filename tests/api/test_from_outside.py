"""The examples and the OpenAPI schema, against a real server."""

import json
import os
import subprocess
import sys
from pathlib import Path

import httpx2
import pytest

from memory.views.connecting import snippets_for
from tests.chat_server import chat_server, completion
from tests.processes import ROOT, call


@pytest.fixture(scope="module")
def site(installation):
    emr = installation()
    with emr.serving("--demo") as (url, _):
        yield emr, url.rstrip("/")
    assert "Traceback" not in emr.server_log


def run(site, *command, scope="write", typed=None, **variables):
    emr, url = site
    environment = emr.environment | {"EMR_URL": url, "EMR_TOKEN": emr.token("demo", scope), **variables}
    done = subprocess.run(
        command, env=environment, capture_output=True, text=True, cwd=ROOT, input=typed, check=False
    )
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


@pytest.mark.parametrize("example", ["agents_sdk", "langgraph_agent"])
def test_a_frameworks_example_knows_in_a_new_session_what_was_said_in_the_last(site, example):
    with chat_server() as model:
        model.reply = lambda body: completion(body["messages"][0]["content"].replace("\n", " "))
        script, variables = (
            [sys.executable, f"examples/{example}.py", example],
            {"LLM_URL": model.url, "LLM_MODEL": "small"},
        )
        first = run(site, *script, typed="Hello!\nMy greyhound is called Pixel.\nThanks\n", **variables)
        second = run(site, *script, typed="What is my dog called?\n", **variables)
    assert ("Pixel" in first.splitlines()[1], "My greyhound is called Pixel." in second) == (False, True)
    assert call(f"{site[1]}/api/v1/memories?user_id={example}", site[0].token("demo", "read"))["count"] == 2


GENERATED_CLIENT = """
import os
from emr_client import AuthenticatedClient
from emr_client.api.memories import add_conversation, add_memory, list_memories
from emr_client.api.recall import recall
from emr_client.api.users import list_users
from emr_client.models import Conversation, Message, MessageRole, NewMemory, RecallRequest

client = AuthenticatedClient(os.environ["EMR_URL"], os.environ["EMR_TOKEN"])
stored = add_memory.sync(client=client, body=NewMemory(content="The kiln is in the yard.", user_id="gen"))
said = Conversation(messages=[Message(role=MessageRole.USER, content="I throw pots.")], user_id="gen")
assert add_conversation.sync(client=client, body=said).created == 1
reply = recall.sync(client=client, body=RecallRequest(query="Where is the kiln?", user_id="gen"))
assert [one.memory_id for one in reply.bundle] == [stored.id]
assert list_memories.sync(client=client, q="kiln", types=[stored.type_]).items[0].id == stored.id
assert "gen" in [one.user_id for one in list_users.sync(client=client).items]
"""


def test_a_generated_client_has_readable_names_and_works(site, tmp_path):
    tools = Path(sys.executable).parent
    generate = [tools / "openapi-python-client", "generate", "--url", f"{site[1]}/api/v1/openapi.json"]
    options = ["--meta", "none", "--fail-on-warning", "--output-path", tmp_path / "emr_client"]
    run(site, *generate, *options, PATH=f"{tools}{os.pathsep}{os.environ['PATH']}")
    run(site, sys.executable, "-c", GENERATED_CLIENT, PYTHONPATH=str(tmp_path))


def test_the_lines_that_the_tokens_page_shows_work(site):
    lines = {one.client: one.text for one in snippets_for(site[1], site[0].token("demo", "read"))}
    assert "verdict" in json.loads(run(site, "sh", "-c", lines["curl"]))
    assert "stored" in run(site, sys.executable, "-c", lines["Python"]).lower()
    for client, key in (("Cursor", "mcpServers"), ("VS Code", "servers")):
        server = json.loads(lines[client])[key]["emr"]
        ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
        assert (
            httpx2.post(server["url"], json=ping, headers=server["headers"], timeout=60).json()["result"]
            == {}
        )


def test_generated_requests_get_no_server_error_and_only_documented_replies(site, tmp_path):
    emr, url = site
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{url}/api/v1/openapi.json"]
    command += ["--header", f"Authorization: Bearer {emr.token('demo', 'curate')}", "--checks", checks]
    command += ["--phases", "examples,fuzzing", "--max-examples", "15", "--seed", "1"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, check=False)
    assert done.returncode == 0, done.stdout
