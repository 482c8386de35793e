"""The tools as a model, and the libraries between it and us, get them."""

import json

import pytest
from agents.mcp import MCPServerStdio, MCPUtil
from google.genai import _mcp_utils

from memory.api import api
from memory.mcp.server import _describe
from memory.mcp.tools import TOOLS
from tests.ledgers import remember, stored
from tests.mcp.test_tools import Agent


@pytest.mark.parametrize("name", TOOLS)
def test_the_converters_of_google_and_openai_take_each_tool(name):
    tool = _describe(name)
    [declared] = _mcp_utils.mcp_to_gemini_tool(tool).function_declarations
    schema = declared.parameters_json_schema or declared.parameters.model_dump()
    assert schema["properties"].keys() == tool.input_schema["properties"].keys()
    never_connected = MCPServerStdio({"command": "emr"})
    converted = MCPUtil.to_function_tool(tool, never_connected, convert_schemas_to_strict=True)
    assert converted.params_json_schema["properties"].keys() == schema["properties"].keys()
    # OpenAI's strict form has no place for an object with free keys, so the SDK sends those tools unchanged.
    assert converted.strict_json_schema == ("metadata" not in schema["properties"])
    assert [
        field for field, part in tool.input_schema["properties"].items() if "description" not in part
    ] == []


def test_bounds_have_json_schemas_own_names():
    assert _describe("emr_recall").input_schema["properties"]["token_budget"]["minimum"] == 1
    published = json.dumps([api.get_openapi_schema(), [_describe(name).input_schema for name in TOOLS]])
    assert [name for name in ("ge", "le", "gt", "lt") if f'"{name}":' in published] == []


def test_what_matters_comes_first_and_what_destroys_says_so():
    assert list(_describe("emr_recall").input_schema["properties"])[:3] == ["query", "user_id", "mode"]
    assert [name for name in TOOLS if _describe(name).annotations.destructive_hint] == [
        "emr_upsert",
        "emr_forget",
    ]


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("blank", ["", "null", " "])
def test_a_blank_optional_argument_is_not_given(ledger, blank):
    def blanks(name):
        schema = _describe(name).input_schema
        return dict.fromkeys(schema["properties"].keys() - schema["required"], blank)

    agent = Agent(ledger)
    memory = stored(ledger, agent("emr_remember", content="null", **blanks("emr_remember"))["memory_id"])
    assert (memory.content, memory.user_id, memory.tags, memory.subject) == ("null", None, (), "")
    assert agent("emr_recall", query="null", **blanks("emr_recall"))["bundle"]
    assert agent("emr_list", **blanks("emr_list"))["count"] == 1


@pytest.mark.django_db(transaction=True)
def test_a_model_can_read_what_is_stored_instead(semantic_ledger):
    agent, content = Agent(semantic_ledger), "My brother's birthday is on 3 May."
    remember(semantic_ledger, content, id="brother", user_id="ana")
    reply = agent("emr_recall", query="When is my sister's birthday?", user_id="ana")
    assert (reply["abstained"], reply["related"][0]["content"], "not as the answer" in reply["hint"]) == (
        True,
        content,
        True,
    )
    assert agent("fetch", id="brother", user_id="ana")["text"] == content
    assert (
        Agent(semantic_ledger, user_id="ben")
        .refused("fetch", id="brother", user_id="ana")
        .startswith("denied")
    )
