import threading

import pytest
from django.db import connection

from bench.models import BenchRun
from memory.db.heartbeats import heartbeat

pytestmark = pytest.mark.django_db(transaction=True)


def test_heartbeats_go_on_after_one_fails():
    run, tries = BenchRun.objects.create(suite="core", profile="lexical", total=9), []
    one_was_saved = threading.Event()

    def progress():
        tries.append(len(tries) + 1)
        if tries == [1]:
            connection.cursor().execute("SELECT * FROM no_such_table")
        if len(tries) > 2:
            one_was_saved.set()
        return {"done": 5}

    with heartbeat(BenchRun.objects.filter(pk=run.pk), 0.01, progress):
        assert one_was_saved.wait(10)
    run.refresh_from_db()
    assert (run.done, run.heartbeat is not None) == (5, True)
