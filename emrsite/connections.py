"""Drops a client that neither finishes its request's headers nor reads its reply. Uvicorn waits for ever."""

import asyncio

from django.conf import settings
from uvicorn.protocols.http.h11_impl import H11Protocol


class TimedConnection(H11Protocol):
    _times_drained = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._look_again_later()

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def resume_writing(self) -> None:
        self._times_drained += 1
        super().resume_writing()

    def _progress(self) -> tuple[object, ...]:
        return (
            self.cycle,
            self._times_drained,
            self.transport.get_write_buffer_size(),
            self._is_the_clients_turn(),
        )

    def _is_the_clients_turn(self) -> bool:
        return self.cycle is None or self.cycle.response_complete or self.flow.write_paused

    def _look_again_later(self) -> None:
        self._timer = self.loop.call_later(settings.CLIENT_TIMEOUT, self._drop_if_stalled, self._progress())

    def _drop_if_stalled(self, before: tuple[object, ...]) -> None:
        if self._is_the_clients_turn() and self._progress() == before:
            self.transport.abort()
        else:
            self._look_again_later()
