import asyncio
from collections.abc import Callable
from concurrent.futures import Executor
from typing import TypeVar

from django.db import close_old_connections

Result = TypeVar("Result")


async def in_thread(threads: Executor | None, work: Callable[[], Result]) -> Result:
    """Django looks after connections only around its own requests, and these are not among them."""

    def run() -> Result:
        close_old_connections()
        try:
            return work()
        finally:
            close_old_connections()

    return await asyncio.get_running_loop().run_in_executor(threads, run)
