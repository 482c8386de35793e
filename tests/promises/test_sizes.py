"""History, replies, errors, the log and the cache of indexes all have bounds."""

from datetime import timedelta
from random import Random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from bench.data import load_ledger, load_suite
from bench.speed import measure_many_ledgers
from memory.curation import (
    NewMemory,
    configure_ledger,
    create_ledger,
    keep_recall,
    latest_successor,
    link_memories,
    unlink_memories,
)
from memory.curation.adding import store_memory
from memory.index import current_index, drop_indexes, held_bytes
from memory.models import LoggedFinding, Revision
from memory.retrieval import explain, read_log, recall, write_reply
from memory.retrieval.output.budget import MARKUP_ALLOWANCE, count_tokens
from memory.views.differences import differences
from tests.api.conftest import reader  # noqa: F401
from tests.ledgers import TRUSTED, ask, remember


def store(ledger, content, **fields):
    """Without the receipt, which would judge each against all the others."""
    return store_memory(ledger, NewMemory(content=content, **fields), "test")[0]


def logged_bytes(ledger):
    rows = [*ledger.recalls.values_list(), *LoggedFinding.objects.filter(recall__ledger=ledger).values_list()]
    return sum(len(one if isinstance(one, bytes) else str(one).encode()) for row in rows for one in row)


def test_history_grows_in_step_with_the_links(ledger):
    sizes = []
    store(ledger, "The hub", id="hub")
    for number in range(120):
        link_memories(ledger, store(ledger, f"Spoke {number}").id, "relates", "hub")
        if number in (39, 79, 119):
            sizes.append(len(str(list(Revision.objects.values_list("snapshot")))))
    assert sizes[2] - sizes[1] < 1.05 * (sizes[1] - sizes[0])


def test_the_history_of_a_memory_with_many_links_still_shows_each_change(ledger):
    store(ledger, "The hub is blue.", id="hub")
    for number in range(20):
        link_memories(ledger, store(ledger, f"Spoke {number}", id=f"s{number}").id, "relates", "hub")
    before_unlinking = timezone.now()
    unlink_memories(ledger, "s18", "relates", "hub")
    *_, third, second, last = (one.record for one in ledger.memories.named("hub").revisions.all())
    assert [one.runs for one in differences(third, second)] == [[("added", "s19 relates hub")]]
    assert [one.runs for one in differences(second, last)] == [[("removed", "s18 relates hub")]]
    assert ask(ledger, "blue", as_of=before_unlinking).ids == ["hub", "s0", "s1"]


def test_the_end_of_a_chain_is_found_in_two_queries(ledger):
    for number in range(30):
        store(ledger, f"Value {number}", id=f"v{number}", supersedes=f"v{number - 1}" if number else None)
    first = ledger.memories.named("v0")
    with CaptureQueriesContext(connection) as queries:
        assert latest_successor(first).public_id == "v29"
    assert len(queries) == 2


def test_statements_about_different_hosts_do_not_conflict(ledger_of_each_profile):
    for number in range(40):
        content = f"The backup job did {'not ' * (number % 2)}finish."
        store(ledger_of_each_profile, content, subject=f"host-{number}")
    reply = ask(ledger_of_each_profile, "Did the backup job finish?", token_budget=100)
    assert (reply.verdict, reply.conflicts) == ("answered", [])
    assert count_tokens(reply.context) <= 100 + MARKUP_ALLOWANCE


@pytest.mark.parametrize(
    ("statement", "subjects", "verdict"),
    [
        ("The backup job did {}finish.", ("osprey", "heron"), "answered"),
        ("Backup did {}finish.", ("web-1", "web-2"), "answered"),
        ("Ana did {}finish the backup.", ("work", "chores"), "disputed"),
        ("The user did {}finish the backup.", ("work", "chores"), "disputed"),
    ],
)
def test_two_subjects_clear_a_denial_only_if_they_name_its_things(ledger, statement, subjects, verdict):
    for negation, subject in zip(("", "not "), subjects, strict=True):
        store(ledger, statement.format(negation), subject=subject)
    assert ask(ledger, "backup finish").verdict == verdict


def test_conflicts_are_listed_up_to_a_bound_and_the_rest_are_counted(ledger):
    for number in range(60):
        store(ledger, f"The backup job did {'not ' * (number % 2)}finish.", id=f"n{number}")
    reply = ask(ledger, "Did the backup job finish?", token_budget=100)
    assert (reply.verdict, len(reply.conflicts), reply.more_conflicts > 100) == ("disputed", 10, True)
    assert ("More disagree" in reply.context, "did not finish" in reply.context) == (True, True)
    assert count_tokens(reply.context) <= 100 + MARKUP_ALLOWANCE


def test_a_verified_memory_outranks_any_number_of_drafts(ledger):
    for number in range(40):
        store(ledger, "The backup job did not finish.", id=f"n{number}")
    store(ledger, "The backup job did finish.", id="zz-checked", **TRUSTED)
    reply = ask(ledger, "Did the backup job finish?")
    assert (reply.ids, len(reply.conflicts), reply.more_conflicts >= 30) == (["zz-checked"], 10, True)


@pytest.mark.parametrize("seed", range(8))
def test_the_whole_prompt_keeps_to_the_budget(ledger, seed):
    chance = Random(seed)
    for number in range(12):
        filler = " ".join(chance.choices(["<b>", "lamp", '"oak"', "tin"], k=chance.choice([1, 10, 400])))
        store(ledger, f"Relay note {number}: {filler}", id=f"n{number}", subject=f"topic {number}")
    if seed % 2:
        link_memories(ledger, "n1", "contradicts", "n2")
    budget = chance.randrange(400, 900) if seed % 2 else chance.randrange(80, 900)
    reply = ask(ledger, "relay", mode="context", token_budget=budget, max_memories=32)
    assert reply.bundle
    assert count_tokens(reply.context) <= budget + MARKUP_ALLOWANCE
    assert write_reply(read_log(ledger, reply.recall_id)) == reply


@pytest.mark.parametrize("profile", ["lexical", "semantic"])
def test_an_ordinary_recall_logs_under_5_kb(db, models, profile):
    suite = load_suite("core")
    ledger, cases = load_ledger(suite, profile), suite.cases[::5]
    for case in cases:
        recall(ledger, case.request)
    assert logged_bytes(ledger) / len(cases) < 5000


@pytest.mark.parametrize(
    "letters", [range(0x4E00, 0x5E00), [*range(97, 123), *[32] * 8], range(0x20000, 0x21000)]
)
def test_no_recall_logs_over_50_kb(ledger_of_each_profile, letters):
    ledger, chance = ledger_of_each_profile, Random(0)

    def text(length):
        return "".join(map(chr, chance.choices(letters, k=length)))

    query = text(2000)
    for _ in range(70):
        store(ledger, query[chance.randrange(800) :][:1200], id=text(8).replace(" ", "x"), **TRUSTED)
    long = {"trajectory": [text(8000)] * 32, "intent": text(15_000), "max_memories": 32}
    reply = ask(ledger, query, threshold=0.01, **long)
    assert logged_bytes(ledger) < 50_000
    assert all(explain(ledger, reply.recall_id, one).passed for one in reply.ids)
    ledger.recalls.all().delete()
    ask(
        ledger,
        query,
        **{name: [text(256) for _ in range(256)] for name in ("subjects", "tags_any", "tags_all")},
    )
    assert logged_bytes(ledger) < 50_000


def test_past_its_size_the_log_loses_its_oldest_recalls_but_not_a_kept_one(ledger, other_ledger):
    configure_ledger(ledger, log_megabytes=1)
    elsewhere, kept, oldest = (ask(one, "kiln").recall_id for one in (other_ledger, ledger, ledger))
    keep_recall(ledger, read_log(ledger, kept), kept=True)
    for number in range(130):
        newest = ask(ledger, "".join(chr(0x4E00 + number + place) for place in range(2000))).recall_id
    left = {str(key) for one in (ledger, other_ledger) for key in one.recalls.values_list("pk", flat=True)}
    assert (left >= {elsewhere, kept, newest}, oldest in left) == (True, False)
    assert 0.7e6 < logged_bytes(ledger) < 1.1 * 1024**2


@pytest.mark.parametrize(
    "fields",
    [
        {"intent": "x" * 20_000},
        {"types": ["fact"] * 300},
        {"statuses": ["nonsense"] * 200},
        {f"unknown{number}" * 20: 1 for number in range(2000)},
    ],
    ids=["intent", "types", "statuses", "unknown fields"],
)
def test_what_is_too_long_gets_a_short_error(reader, fields):  # noqa: F811
    reply = reader("POST", "/recall", {"query": "kiln", **fields})
    assert (reply.status_code, len(reply.content) < 2500) == (422, True)


def test_the_cache_of_indexes_is_bounded_by_size_and_not_by_count(db, settings):
    drop_indexes()
    ledgers = [create_ledger(f"small-{number}") for number in range(80)]
    for ledger in ledgers:
        store(ledger, "The kiln is hot.", created_at=timezone.now() - timedelta(days=1))
    indexes = [current_index(ledger, "english") for ledger in ledgers]
    assert current_index(ledgers[0], "english") is indexes[0]

    settings.INDEX_MEGABYTES = 0.1
    remember(ledgers[0], "The kiln is in the yard.", id="yard")
    assert held_bytes() <= 0.1 * 1024**2
    assert current_index(ledgers[-1], "english") is indexes[-1]
    assert current_index(ledgers[1], "english") is not indexes[1]


def test_the_benchmark_of_many_ledgers_runs(db):
    assert set(measure_many_ledgers(3).milliseconds) == {"first", "in turn", "one ledger"}
