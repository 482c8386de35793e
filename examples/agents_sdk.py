"""An OpenAI Agents SDK agent that recalls before each turn and stores after it. Needs a write token:

EMR_TOKEN=emr_... LLM_URL=http://localhost:11434/v1 LLM_MODEL=NAME python examples/agents_sdk.py USER
"""

import os
import sys
from uuid import uuid4

import httpx2
from agents import Agent, OpenAIChatCompletionsModel, Runner, set_tracing_disabled
from openai import AsyncOpenAI

emr = httpx2.Client(
    base_url=f"{os.environ.get('EMR_URL', 'http://localhost:8000')}/api/v1/",
    headers={"Authorization": f"Bearer {os.environ['EMR_TOKEN']}"},
    timeout=60,
)
# The SDK would otherwise send each turn, with its memories, to OpenAI's tracing.
set_tracing_disabled(True)
client = AsyncOpenAI(base_url=os.environ["LLM_URL"], api_key=os.environ.get("LLM_API_KEY", "none"))
model = OpenAIChatCompletionsModel(os.environ["LLM_MODEL"], client)

user_id, session_id, messages = sys.argv[1], uuid4().hex, []
for line in filter(None, map(str.strip, sys.stdin)):
    recalled = emr.post("recall", json={"query": line[-2000:], "user_id": user_id}).raise_for_status().json()
    agent = Agent(
        "Assistant", instructions=f"You are a helpful assistant.\n\n{recalled['context']}", model=model
    )

    messages.append({"role": "user", "content": line})
    reply = Runner.run_sync(agent, messages).final_output
    messages.append({"role": "assistant", "content": reply})
    print(reply)

    # The whole transcript can be sent every time: only what is new is stored.
    conversation = {"messages": messages, "user_id": user_id, "session_id": session_id}
    emr.post("conversations", json=conversation).raise_for_status()
