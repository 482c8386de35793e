"""What the multilingual models cost beside the English ones, in one server that has loaded both."""

from dataclasses import dataclass, replace
from statistics import median
from time import perf_counter

from bench.data import Suite, load_crowd, new_database
from bench.speed.server import Client, body_of, running_server
from memory.curation import create_token
from memory.db import migrate_if_needed
from memory.encoders import FAMILIES
from memory.retrieval import Profile

MEMORIES = 10_000


@dataclass(frozen=True)
class FamilyCosts:
    memories: int
    # The median recall, by the name of the family.
    milliseconds: dict[str, float]
    # Of the server, and of its worker.
    peak_megabytes: tuple[float, float] | None


def measure_families(suite: Suite, database_url: str | None = None, size: int = MEMORIES) -> FamilyCosts:
    """Two ledgers hold the same memories, and take turns at the same questions."""
    with new_database(database_url) as database:
        with database.connected():
            migrate_if_needed()
            ledgers = {
                family.name: load_crowd(size, Profile.SEMANTIC, replace(suite, language=family.name))
                for family in FAMILIES
            }
            tokens = {name: create_token(ledger, "read") for name, ledger in ledgers.items()}
        times: dict[str, list[float]] = {name: [] for name in tokens}
        with running_server(database.url, "") as server:
            clients = {name: Client(replace(server, token=token)) for name, token in tokens.items()}
            for case in suite.cases:
                # Asked for by name, the models cannot be replaced by words without an error.
                body = body_of(case) | {"profile": "semantic"}
                for name, client in clients.items():
                    started = perf_counter()
                    client.recall(body)
                    times[name].append(1000 * (perf_counter() - started))
            return FamilyCosts(
                size, {name: median(one) for name, one in times.items()}, server.peak_megabytes()
            )
