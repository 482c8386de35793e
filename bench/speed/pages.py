"""How much slower each page of the dashboard is in a large ledger than in a small one."""

from dataclasses import dataclass
from statistics import median
from time import perf_counter

from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client

from bench.data import load_crowd
from memory.curation import fill_queues, link_memories, unchecked_changes
from memory.errors import UnavailableError
from memory.models import Ledger
from memory.retrieval import Profile, recall

REPEATS = 15
PAGES = (
    "",
    "memories/",
    "memories/?queue=drafts&sort=confidence",
    "memories/?queue=retired",
    "memories/?q=the",
    "memories/?q=nowhere",
    "memories/filler-0/",
    "conflicts/",
    "graph/",
    "graph/?memory=filler-0",
    "recalls/",
    "recalls/?q=filler",
    "labels/",
    "users/",
    "timeline/",
    "map/",
    "settings/",
)


@dataclass(frozen=True)
class PageTime:
    page: str
    # By the ledger's size.
    p50_ms: dict[int, float]
    ratio: float


def measure_pages(sizes: tuple[int, int] = (100, 10_000)) -> list[PageTime]:
    call_command("migrate", verbosity=0)
    client = Client(headers={"Host": "localhost"})
    client.force_login(User.objects.create_superuser("bench"))
    ledgers = {size: _ledger_in_use(size) for size in sizes}
    results = []
    for page in PAGES:
        times = {size: _p50_ms(client, f"/ledgers/{ledger.name}/{page}") for size, ledger in ledgers.items()}
        results.append(PageTime(page, times, times[sizes[1]] / times[sizes[0]]))
    return results


def _ledger_in_use(size: int) -> Ledger:
    """With a link for every ten memories, some recalls, and its queue of conflicts up to date."""
    ledger = load_crowd(size, Profile.LEXICAL)
    for number in range(1, size // 10 + 1):
        link_memories(ledger, f"filler-{number}", "relates", f"filler-{number // 5}", by="bench")
    for memory in ledger.memories.all()[:50]:
        recall(ledger, memory.content[:40], asked_by="bench")
    while unchecked_changes(ledger):
        fill_queues(ledger)
    return ledger


def _p50_ms(client: Client, url: str) -> float:
    times = []
    for _ in range(REPEATS):
        started = perf_counter()
        if (status := client.get(url).status_code) != 200:
            raise UnavailableError(f"{url} answered {status}.")
        times.append(1000 * (perf_counter() - started))
    return median(times)
