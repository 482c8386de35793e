"""Loads the models and indexes when a server starts, so that the first caller does not wait for them."""

import threading

from django.db import connections

from memory.models import Ledger
from memory.retrieval.index_cache import LEDGERS_KEPT, ready_index
from memory.retrieval.semantic.models import loader
from memory.retrieval.settings import settings_of


def warm_up() -> None:
    loader.start_in_background()
    threading.Thread(target=_index_ledgers, name="warm-up", daemon=True).start()


def _index_ledgers() -> None:
    loader.wait()
    try:
        for ledger in Ledger.objects.all()[:LEDGERS_KEPT]:
            ready_index(ledger, settings_of(ledger))
    finally:
        connections.close_all()
