import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from random import Random
from tempfile import TemporaryDirectory
from typing import IO

import httpx2
from tqdm import trange

from bench.data import new_database
from bench.soak.clients import Agent, Promises, content_of
from bench.soak.servers import SCRIPT, SERVERS
from bench.speed import server_environment
from memory.curation import configure_ledger, create_ledger, create_token, database_damage, inspect_ledger
from memory.db import migrate_if_needed
from memory.models import Ledger
from memory.retrieval import Profile

ROLES = (Agent.write, Agent.write, Agent.write, Agent.forget, Agent.recall, Agent.recall)
LONGEST_SECONDS_BETWEEN_KILLS = 0.8


@dataclass(frozen=True)
class Soak:
    kills: int
    # What was acknowledged, and how many requests a kill cut off.
    writes: int
    recalls: int
    forgettings: int
    cut_off: int
    # These must all be zero.
    writes_lost: int
    forgotten_served: int
    forgotten_still_stored: int
    replies_of_500: int
    other_refusals: int
    damage: int

    @property
    def passed(self) -> bool:
        faults = self.writes_lost, self.forgotten_served, self.forgotten_still_stored, self.replies_of_500
        return not any([*faults, self.damage]) and all([self.writes, self.recalls, self.forgettings])


def run_soak(kills: int, database_url: str | None = None, seed: int = 0) -> Soak:
    """The ledger is lexical, or a server would be killed again before it had loaded the models."""
    promises, command = Promises(), [sys.executable, "-c", SCRIPT]
    with new_database(database_url) as database, database.connected(), TemporaryDirectory() as folder:
        migrate_if_needed()
        ledger = create_ledger("soak")
        configure_ledger(ledger, by="bench", profile=Profile.LEXICAL)
        headers = {"Authorization": f"Bearer {create_token(ledger, 'curate')}"}
        environment, pipe = server_environment(database.url, folder), subprocess.PIPE
        with subprocess.Popen(command, env=environment, stdin=pipe, stdout=pipe, text=True) as servers:
            assert servers.stdout
            url = f"http://127.0.0.1:{int(servers.stdout.readline())}/api/v1/"
            with httpx2.Client(base_url=url, headers=headers, timeout=60, trust_env=False) as client:
                _work_while_killing(client, promises, servers.stdout, kills, seed)
        return _outcome(ledger, promises, kills)


def _work_while_killing(
    client: httpx2.Client, promises: Promises, pids: IO[str], kills: int, seed: int
) -> None:
    done, chance = threading.Event(), Random(seed)

    def work(number: int, role: Callable[[Agent], None]) -> None:
        agent = Agent(client, promises, f"{seed} {number}")
        while not done.is_set():
            role(agent)

    running = [int(pids.readline()) for _ in range(SERVERS)]
    with ThreadPoolExecutor(len(ROLES)) as pool:
        agents = [pool.submit(work, *numbered) for numbered in enumerate(ROLES)]
        try:
            for _ in trange(kills, desc="Kills", leave=False, disable=None):
                time.sleep(chance.uniform(0, LONGEST_SECONDS_BETWEEN_KILLS))
                os.kill(running.pop(chance.randrange(SERVERS)), signal.SIGKILL)
                running.append(int(pids.readline()))
        finally:
            done.set()
    for agent in agents:
        agent.result()


def _outcome(ledger: Ledger, promises: Promises, kills: int) -> Soak:
    contents, counts = dict(ledger.memories.values_list("public_id", "content")), promises.counts
    return Soak(
        kills=kills,
        writes=counts["writes"],
        recalls=counts["recalls"],
        forgettings=len(promises.forgotten),
        cut_off=counts["cut off"],
        writes_lost=sum(contents.get(word) != content_of(word) for word in promises.stored),
        forgotten_served=counts["forgotten served"],
        forgotten_still_stored=len(contents.keys() & promises.forgotten),
        replies_of_500=counts["500"],
        other_refusals=counts["refused"],
        damage=len(database_damage()) + sum(map(len, inspect_ledger(ledger).values())),
    )
