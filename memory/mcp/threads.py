from collections.abc import Callable
from typing import TypeVar

import anyio.to_thread
from django.db import close_old_connections

Result = TypeVar("Result")


async def in_thread(work: Callable[..., Result], *arguments: object) -> Result:
    """Django looks after connections only around its own requests, and these are not among them."""

    def run() -> Result:
        close_old_connections()
        try:
            return work(*arguments)
        finally:
            close_old_connections()

    return await anyio.to_thread.run_sync(run)
