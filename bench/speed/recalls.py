"""A whole recall over HTTP at several sizes of ledger, as ratios within one run."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field
from statistics import median
from time import perf_counter, sleep
from uuid import uuid4

import numpy as np
from tqdm import tqdm

from bench.data import Case, Half, Suite, load_crowd, new_database
from bench.quality import Answer, Figures, measure
from bench.speed.server import Client, Server, body_of, running_server
from memory.curation import NewMemory, configure_ledger, create_token, insert_memory, writing
from memory.db import migrate_if_needed
from memory.encoders import DIMENSIONS, PlainEmbedder, Vectors
from memory.index import STORED_AS
from memory.models import Embedding, Ledger
from memory.retrieval import Profile

SIZES = (1000, 10_000, 100_000)
# All sizes take turns, so that they meet the same machine, and in blocks, so that caches are as in use.
TURN = 20
CLIENTS = 8
# The comparisons between two ways of asking use every third case.
SAMPLED = 3


@dataclass(frozen=True)
class Speed:
    memories: int
    seconds_to_start: float
    # By what was timed, and by mode: the median, and for "recall" also "p95". "empty" is not yet taken off.
    milliseconds: dict[str, float]
    stage_means_ms: dict[str, float]
    # Recalls a second, with one client and with CLIENTS.
    throughput: tuple[float, float]
    peak_megabytes: tuple[float, float] | None
    # The suite's untouched half, as served and with the setting `thorough`.
    figures: Figures
    thorough_figures: Figures

    def net(self, kind: str) -> float:
        return self.milliseconds[kind] - self.milliseconds["empty"]


@dataclass
class _Site:
    ledger: Ledger
    connected: Callable[[], AbstractContextManager[None]]
    server: Server
    size: int
    matrix: Vectors
    seconds_to_start: float
    times: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    answers: list[Answer] = field(default_factory=list)

    @contextmanager
    def timing(self, kind: str) -> Iterator[None]:
        started = perf_counter()
        yield
        self.times[kind].append(1000 * (perf_counter() - started))


def measure_speed(suite: Suite, sizes: Sequence[int], database_url: str | None = None) -> list[Speed]:
    embedder, sample = PlainEmbedder(), suite.cases[::SAMPLED]
    with ExitStack() as stack:
        sites = [_open_site(stack, suite, size, database_url) for size in sizes]
        before = [Client(site.server).stage_seconds() for site in sites]
        for site, cases in _turns(sites, suite.cases, "Recalls"):
            _time_recalls(site, cases, embedder)
        stages = [_stage_means(site, earlier) for site, earlier in zip(sites, before, strict=True)]
        for site, cases in _turns(sites, sample, "Writes and MCP"):
            _time_variations(site, cases)
        return [_summarise(site, suite, means) for site, means in zip(sites, stages, strict=True)]


def _open_site(stack: ExitStack, suite: Suite, size: int, database_url: str | None) -> _Site:
    database = stack.enter_context(new_database(database_url))
    with database.connected():
        migrate_if_needed()
        ledger = load_crowd(size, Profile.SEMANTIC, suite)
        size = ledger.memories.count()
        token, stored = (
            create_token(ledger, "write"),
            b"".join(Embedding.objects.values_list("vector", flat=True)),
        )
    started = perf_counter()
    server = stack.enter_context(running_server(database.url, token))
    # It waits for the index, and starts the MCP endpoint.
    Client(server).recall_over_mcp({"query": "Is it warm?"})
    matrix = np.frombuffer(stored, STORED_AS).reshape(-1, DIMENSIONS).astype(np.float32)
    return _Site(ledger, database.connected, server, size, matrix, perf_counter() - started)


def _turns(sites: list[_Site], cases: Sequence[Case], title: str) -> Iterator[tuple[_Site, Sequence[Case]]]:
    for start in tqdm(range(0, len(cases), TURN), title, leave=False, disable=None):
        yield from ((site, cases[start : start + TURN]) for site in sites)


def _time_recalls(site: _Site, cases: Sequence[Case], embedder: PlainEmbedder) -> None:
    for case in cases:
        with site.timing("baseline"):
            np.argpartition(-np.vecdot(site.matrix, embedder.embed(case.request.query)), 5)
    # Its threads spin for a while, which would take a core from the server.
    sleep(0.3)
    client = Client(site.server)
    for case in cases:
        with site.timing("empty"):
            client.ask_nothing()
        with site.timing("recall"):
            served, mode = client.recall(body_of(case))
        site.times[mode].append(site.times["recall"][-1])
        site.answers.append(Answer(case, served, age=None))


def _time_variations(site: _Site, cases: Sequence[Case]) -> None:
    client = Client(site.server)
    for case in cases:
        # Once untimed, so that no way of asking gains from coming after another.
        client.recall(body := body_of(case))
        with site.timing("steady"):
            client.recall(body)
        with site.timing("mcp"):
            client.recall_over_mcp(body)
        client.post("/api/v1/memories", {"content": f"Ticket {uuid4().hex[:8]} was filed."})
        with site.timing("after a write"):
            client.recall(body)
    with site.connected():
        for case in cases:
            with writing(site.ledger):
                insert_memory(
                    site.ledger, NewMemory(content=f"Ticket {uuid4().hex[:8]} was closed."), "bench"
                )
            with site.timing("after a write elsewhere"):
                client.recall(body_of(case))


def _stage_means(site: _Site, before: dict[str, float]) -> dict[str, float]:
    after = Client(site.server).stage_seconds()
    return {stage: 1000 * (after[stage] - before[stage]) / len(site.answers) for stage in after}


def _summarise(site: _Site, suite: Suite, stages: dict[str, float]) -> Speed:
    throughput = _throughput(site, suite.cases, 1), _throughput(site, suite.cases, CLIENTS)
    peak = site.server.peak_megabytes()
    with site.connected():
        configure_ledger(site.ledger, by="bench", thorough=True)
    client, untouched = Client(site.server), [one for one in site.answers if one.case.half == Half.UNTOUCHED]
    thorough = [Answer(one.case, client.recall(body_of(one.case))[0], age=None) for one in untouched]
    times = {kind: median(taken) for kind, taken in site.times.items()}
    times["p95"] = float(np.percentile(site.times["recall"], 95))
    size = site.size
    return Speed(
        size, site.seconds_to_start, times, stages, throughput, peak, measure(untouched), measure(thorough)
    )


def _throughput(site: _Site, cases: Sequence[Case], clients: int) -> float:
    """Any error ends the benchmark."""
    waiting = iter(list(cases))

    def work(_: int) -> None:
        client = Client(site.server)
        for case in waiting:
            client.recall(body_of(case))

    started = perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        list(pool.map(work, range(clients)))
    return len(cases) / (perf_counter() - started)
