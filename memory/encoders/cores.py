"""Each run of a model takes one core, and runs that can go side by side are spread over the cores.

One run on two threads gains less than two runs on one each, and slows down when callers overlap.
"""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_helpers = ThreadPoolExecutor(CORES, "encoder")


def parallel_map(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    size = -(-len(items) // CORES) or 1

    def share(start: int) -> list[Result]:
        return [work(item) for item in items[start : start + size]]

    given = {start: _helpers.submit(share, start) for start in range(size, len(items), size)}
    results = share(0)
    for start, future in given.items():
        # If the helpers are busy, as with an import, the caller does not wait in line for them.
        results += share(start) if future.cancel() else future.result()
    return results
