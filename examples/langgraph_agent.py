"""A LangGraph graph that recalls before each turn and stores after it. Needs a write token:

EMR_TOKEN=emr_... LLM_URL=http://localhost:11434/v1 LLM_MODEL=NAME python examples/langgraph_agent.py USER
"""

import os
import sys
from typing import Any
from uuid import uuid4

import httpx2
from langchain_core.messages import SystemMessage, convert_to_openai_messages
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph

emr = httpx2.Client(
    base_url=f"{os.environ.get('EMR_URL', 'http://localhost:8000')}/api/v1/",
    headers={"Authorization": f"Bearer {os.environ['EMR_TOKEN']}"},
    timeout=60,
)
model = ChatOpenAI(
    model=os.environ["LLM_MODEL"],
    base_url=os.environ["LLM_URL"],
    api_key=os.environ.get("LLM_API_KEY", "none"),
)


class State(MessagesState):
    user_id: str
    session_id: str
    context: str


def recall(state: State) -> dict[str, Any]:
    request = {"query": state["messages"][-1].text[-2000:], "user_id": state["user_id"]}
    return {"context": emr.post("recall", json=request).raise_for_status().json()["context"]}


def respond(state: State) -> dict[str, Any]:
    system = SystemMessage(f"You are a helpful assistant.\n\n{state['context']}")
    return {"messages": [model.invoke([system, *state["messages"]])]}


def store(state: State) -> None:
    """The whole transcript can be sent every time: only what is new is stored."""
    owner = {"user_id": state["user_id"], "session_id": state["session_id"]}
    messages = convert_to_openai_messages(state["messages"])
    emr.post("conversations", json={"messages": messages, **owner}).raise_for_status()


builder = StateGraph(State).add_sequence([recall, respond, store]).add_edge(START, "recall")
graph, session_id = builder.compile(checkpointer=InMemorySaver()), uuid4().hex

for line in filter(None, map(str.strip, sys.stdin)):
    turn = {"messages": [("user", line)], "user_id": sys.argv[1], "session_id": session_id}
    print(graph.invoke(turn, {"configurable": {"thread_id": session_id}})["messages"][-1].text)
