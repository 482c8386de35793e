"""Whether a recall slows down when a process takes turns among many small ledgers."""

from dataclasses import dataclass
from itertools import cycle, islice
from statistics import median
from time import perf_counter

from tqdm import trange

from bench.data import load_ledger, load_suite
from memory.curation import NewMemory, configure_ledger, create_ledger, insert_memory, writing
from memory.index import held_bytes
from memory.models import Ledger
from memory.retrieval import Profile, RecallRequest, recall

LEDGERS, MEMORIES_EACH = 1000, 20


@dataclass(frozen=True)
class LedgersTime:
    ledgers: int
    # The median recall, by how it was asked: "first", which builds the index, "in turn", and "one ledger".
    milliseconds: dict[str, float]
    index_megabytes: float


def measure_many_ledgers(count: int = LEDGERS) -> LedgersTime:
    """Lexical, because the reader's time would hide that of the index."""
    suite = load_suite("core")
    contents = load_ledger(suite, Profile.LEXICAL).memories.values_list("content", flat=True)
    notes = [NewMemory(content=content) for content in contents[:MEMORIES_EACH]]
    ledgers = [_filled(number, notes) for number in trange(count, desc="Ledgers", leave=False, disable=None)]
    requests = list(islice(cycle(case.request for case in suite.cases), count))
    rounds = {"first": ledgers, "in turn": ledgers, "one ledger": ledgers[:1] * count}
    times = {name: median(map(_milliseconds, asked, requests)) for name, asked in rounds.items()}
    return LedgersTime(count, times, held_bytes() / 1024**2)


def _filled(number: int, notes: list[NewMemory]) -> Ledger:
    ledger = create_ledger(f"small-{number}")
    configure_ledger(ledger, by="bench", profile=Profile.LEXICAL)
    with writing(ledger):
        for note in notes:
            insert_memory(ledger, note, "bench")
    return ledger


def _milliseconds(ledger: Ledger, request: RecallRequest) -> float:
    started = perf_counter()
    recall(ledger, request, asked_by="bench")
    return 1000 * (perf_counter() - started)
