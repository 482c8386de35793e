"""The agents of a soak run, and what they have been promised."""

import threading
from collections import Counter
from dataclasses import dataclass, field
from random import Random
from typing import Any

import httpx2


@dataclass
class Promises:
    """A memory is known by a word that only it has, which is also its id."""

    # Writes that were acknowledged, and that nobody has tried to forget.
    stored: list[str] = field(default_factory=list)
    forgotten: list[str] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    lock: threading.Lock = field(default_factory=threading.Lock)

    def count(self, name: str) -> None:
        with self.lock:
            self.counts[name] += 1


def content_of(word: str) -> str:
    return f"The code word is {word}."


class Agent:
    def __init__(self, client: httpx2.Client, promises: Promises, seed: str) -> None:
        self._client, self._promises, self._chance = client, promises, Random(seed)

    def write(self) -> None:
        word = f"w{self._chance.getrandbits(64):016x}"
        if self._call("POST", "memories", {"id": word, "content": content_of(word)}):
            self._promises.stored.append(word)
            self._promises.count("writes")

    def forget(self) -> None:
        stored = self._promises.stored
        with self._promises.lock:
            word = stored.pop(self._chance.randrange(len(stored))) if len(stored) > 5 else None
        if word is None:
            self.recall()
        elif self._call("DELETE", f"memories/{word}"):
            self._promises.forgotten.append(word)

    def recall(self) -> None:
        """It asks for what was forgotten last, which a stale index would be likeliest to have."""
        forgotten = self._promises.forgotten[-3:]
        if reply := self._call("POST", "recall", {"query": " ".join(["code word", *forgotten])}):
            self._promises.count("recalls")
            if any(content_of(word) in reply.text for word in forgotten):
                self._promises.count("forgotten served")

    def _call(self, method: str, route: str, body: dict[str, Any] | None = None) -> httpx2.Response | None:
        """None unless it succeeded. A request that a kill cut off may or may not have taken effect."""
        try:
            reply = self._client.request(method, route, json=body)
        except httpx2.TransportError:
            self._promises.count("cut off")
            return None
        if not reply.is_success:
            self._promises.count("500" if reply.status_code == 500 else "refused")
        return reply if reply.is_success else None
