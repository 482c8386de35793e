"""Recall as a tool for any OpenAI-compatible model that can call tools. Needs a read token:

EMR_TOKEN=emr_... LLM_URL=http://localhost:11434/v1 LLM_MODEL=NAME python examples/tool_calling.py "QUESTION"
"""

import json
import os
import sys
from typing import Any
from urllib.request import Request, urlopen

MAX_ROUNDS = 5
RECALL = {
    "type": "function",
    "function": {
        "name": "recall",
        "description": "Look in long-term memory for a fact, or for what bears on a task. Never guess.",
        "parameters": {"type": "object", "properties": {"query": {"type": "string"}}, "required": ["query"]},
    },
}


def post(url: str, key: str, **body: Any) -> Any:
    headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}
    with urlopen(Request(url, json.dumps(body).encode(), headers), timeout=120) as response:
        return json.load(response)


def recall(query: str) -> str:
    url = f"{os.environ.get('EMR_URL', 'http://localhost:8000')}/api/v1/recall"
    return str(post(url, os.environ["EMR_TOKEN"], query=query)["context"])


def chat(question: str) -> str:
    url, key = f"{os.environ['LLM_URL']}/chat/completions", os.environ.get("LLM_API_KEY", "none")
    messages = [{"role": "user", "content": question}]
    for _ in range(MAX_ROUNDS):
        reply = post(url, key, model=os.environ["LLM_MODEL"], messages=messages, tools=[RECALL])
        messages.append(message := reply["choices"][0]["message"])
        if not message.get("tool_calls"):
            return str(message["content"])
        for call in message["tool_calls"]:
            context = recall(json.loads(call["function"]["arguments"])["query"])
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": context})
    sys.exit(f"The model was still calling tools after {MAX_ROUNDS} rounds.")


print(chat(sys.argv[1]))
