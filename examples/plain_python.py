"""Remember, recall, and report the outcome, with the standard library alone. Needs a write token:

EMR_TOKEN=emr_... python examples/plain_python.py
"""

import json
import os
from typing import Any
from urllib.request import Request, urlopen


def emr(route: str, **body: Any) -> Any:
    url = f"{os.environ.get('EMR_URL', 'http://localhost:8000')}/api/v1/{route}"
    headers = {"Authorization": f"Bearer {os.environ['EMR_TOKEN']}", "Content-Type": "application/json"}
    with urlopen(Request(url, json.dumps(body).encode(), headers), timeout=60) as response:
        return json.load(response)


emr("memories", content="Noor is allergic to peanuts.", user_id="noor")

for question in ("What is Noor allergic to?", "What is Noor's shoe size?"):
    reply = emr("recall", query=question, user_id="noor")
    # `context` goes into the prompt either way: on an abstention it tells the model not to guess.
    print(f"{question} -> {reply['verdict']}\n{reply['context']}\n")

    if not reply["abstained"]:
        # Send this only once you know that the memory helped, such as when the user says so.
        used = [memory["memory_id"] for memory in reply["bundle"]]
        outcome = {"signal": "positive", "source": "user", "outcome_id": reply["recall_id"]}
        print(emr("reinforce", memory_ids=used, outcome=outcome))
