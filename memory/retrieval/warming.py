"""Keeps a long-lived process ready: it loads models and indexes early, embeds, and follows others' writes."""

import logging
import threading
import time
from collections.abc import Iterable

from django.db import DatabaseError, close_old_connections

from memory.db import keep_finishing_erasures
from memory.encoders import ENGLISH
from memory.index import catch_up_indexes, embed_backlogs, embeds_in_background
from memory.models import Ledger
from memory.relevance import load_in_background, loader_for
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
    load_in_background()
    loader_for(ENGLISH.name).start()
    cold = {ledger.pk for ledger in ledgers}
    threading.Thread(target=_follow, args=[cold], name="keep-warm", daemon=True).start()


def _follow(cold: set[int]) -> None:
    english = loader_for(ENGLISH.name)
    english.wait()
    while True:
        try:
            cold = {ledger.pk for ledger in Ledger.objects.filter(pk__in=cold) if not _warm(ledger)}
            warming_up.clear()
            cold |= catch_up_indexes()
            while embed_backlogs():
                cold |= catch_up_indexes()
        except DatabaseError as error:
            logger.warning("The indexes could not catch up: %s", error)
        finally:
            warming_up.clear()
        close_old_connections()
        english.retry_if_due()
        time.sleep(SECONDS_BETWEEN_LOOKS)


def _warm(ledger: Ledger) -> bool:
    """False while its models have yet to load, so that it is embedded as soon as they have."""
    _, engine = ready_index(ledger, settings_of(ledger))
    return not engine.is_fallback
