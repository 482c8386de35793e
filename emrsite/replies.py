"""Takes a reply from its thread as fast as it is written, so that a slow reader holds no thread."""

import asyncio
import os
from tempfile import SpooledTemporaryFile

from starlette.types import ASGIApp, Message, Receive, Scope, Send

_KEPT_IN_MEMORY = 256 * 1024


def with_spooled_replies(application: ASGIApp) -> ASGIApp:
    async def spooled(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await application(scope, receive, send)
        # Each message waits here without its body, which waits in the file.
        waiting = asyncio.Queue[tuple[Message, int] | None]()
        with SpooledTemporaryFile(_KEPT_IN_MEMORY) as bodies:

            async def hold(message: Message) -> None:
                bodies.seek(0, os.SEEK_END)
                waiting.put_nowait(({**message, "body": b""}, bodies.write(message.get("body", b""))))

            async def deliver() -> None:
                position = 0
                while held := await waiting.get():
                    message, size = held
                    bodies.seek(position)
                    position += size
                    await send({**message, "body": bodies.read(size)})

            delivery = asyncio.create_task(deliver())
            try:
                await application(scope, receive, hold)
            finally:
                waiting.put_nowait(None)
                await delivery

    return spooled
