"""Keeps a long-lived process ready: it loads models and indexes early, embeds, and follows others' writes."""

import logging
import threading
import time
from collections.abc import Iterable

from django.db import DatabaseError, close_old_connections

from memory.db import keep_finishing_erasures
from memory.index import catch_up_indexes, embed_backlogs, embeds_in_background
from memory.models import Ledger
from memory.relevance import loader
from memory.retrieval.engine import ready_index
from memory.retrieval.settings import settings_of

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_LOOKS = 2

# Set until the first indexes are built.
warming_up = threading.Event()


def keep_warm(ledgers: Iterable[Ledger]) -> None:
    keep_finishing_erasures()
    warming_up.set()
    embeds_in_background.set()
    loader.start_in_background()
    threading.Thread(target=_follow, args=[list(ledgers)], name="keep-warm", daemon=True).start()


def _follow(cold: list[Ledger]) -> None:
    loader.wait()
    while True:
        try:
            while cold:
                ledger = cold.pop()
                ready_index(ledger, settings_of(ledger))
            warming_up.clear()
            catch_up_indexes()
            while embed_backlogs():
                catch_up_indexes()
        except DatabaseError as error:
            logger.warning("The indexes could not catch up: %s", error)
        finally:
            warming_up.clear()
        close_old_connections()
        loader.retry_if_due()
        time.sleep(SECONDS_BETWEEN_LOOKS)
