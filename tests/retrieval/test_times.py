"""Time in the query, and recall from the ledger as it stood."""

from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from memory.curation import archive_memory, configure_ledger, forget_memory
from memory.errors import InvalidError
from memory.models import Embedding
from memory.retrieval import explain, read_log
from tests.ledgers import ask, edit, remember

ASKED_AT = datetime(2025, 11, 19, 15, tzinfo=UTC)


@pytest.fixture
def ledger(ledger_of_each_profile):
    return ledger_of_each_profile


def noted(ledger, content, days_before, **fields):
    return remember(ledger, content, created_at=ASKED_AT - timedelta(days=days_before), **fields).id


def asked(ledger, query, **options):
    return ask(ledger, query, **{"asked_at": ASKED_AT} | options)


def test_relative_time(ledger):
    search = remember(ledger, "Deployed the search service to production.", age=timedelta(days=1))
    mailer = remember(ledger, "Yesterday I deployed the mailer to production.", age=timedelta(days=150))
    reply = ask(ledger, "What did I deploy yesterday?")
    assert (reply.ids, reply.period.phrase) == ([search.id], "yesterday")
    assert reply.period.start <= search.created_at < reply.period.end
    checks = [explain(ledger, reply.recall_id, one.id).checks[-1] for one in (search, mailer)]
    assert [(check.key, check.passed) for check in checks] == [("period", True), ("period", False)]


def test_a_date_in_the_text_is_read_against_when_it_was_written(ledger):
    mailer = noted(ledger, "Three days ago I deployed the mailer.", 2)
    assert asked(ledger, "What did I deploy on Friday?").ids == [mailer]
    assert asked(ledger, "What did I deploy on Monday?").ids == []


def test_the_date_is_the_answer(ledger):
    skiing = noted(ledger, "Went skiing in Andorra", 300)
    reply = asked(ledger, "when did I go skiing?")
    assert (reply.ids, '"recorded": "2025-01-23"' in reply.context) == ([skiing], True)


def test_another_date(ledger):
    run = noted(ledger, "The payroll run finished on June 3.", 30)
    reply = asked(ledger, "Did the payroll run finish on June 23?")
    assert (reply.verdict, [one.memory_id for one in reply.related]) == ("related", [run])
    assert "is from 3 June 2025, not on June 23" in reply.related[0].reason


def test_a_time_alone_gets_the_memories_of_that_time(ledger):
    last_week = {noted(ledger, "Painted the shed.", 5), noted(ledger, "Saw the dentist last Tuesday.", 2)}
    noted(ledger, "Baked a cake.", 1)
    noted(ledger, "Swam in the lake.", 12)
    reply = asked(ledger, "What did I do last week?")
    assert (set(reply.ids), reply.mode) == (last_week, "context")
    assert "do not know" in asked(ledger, "What did I do last March?").context


def test_the_ends_of_a_series_longer_than_a_recall_reads(ledger):
    runs = [
        noted(ledger, f"Deployed release {number * 37 % 101} of the mailer.", 200 - number)
        for number in range(60)
    ]
    assert asked(ledger, "Which release of the mailer did I deploy most recently?").ids == [runs[-1]]
    assert asked(ledger, "Which release of the mailer did I deploy the first time?").ids == [runs[0]]


@pytest.mark.parametrize(
    ("content", "query"),
    [
        ("May's phone number is 555 0134.", "What is May's phone number?"),
        ("The pottery class is on Friday.", "Which class is on Friday?"),
        ("The wifi password is larkspur.", "What is the wifi password today?"),
        ("The rent is 900 euros.", "What was the rent last month?"),
    ],
)
def test_a_standing_fact_is_not_filtered_by_its_age(ledger, content, query):
    fact = noted(ledger, content, 400)
    assert asked(ledger, query).ids == [fact]


def test_a_year_before_the_ledger_began_does_not_rule_out_what_has_no_date(ledger):
    trip = noted(ledger, "Visited Peru with Jo.", 3)
    assert asked(ledger, "Who visited Peru with me in 2019?", threshold=0.05).ids == [trip]


def test_the_day_is_the_callers_or_else_the_ledgers(ledger):
    late = remember(ledger, "Deployed the mailer.", created_at="2025-11-18T20:00:00Z")

    def found(asked_at):
        return asked(ledger, "What did I deploy today?", asked_at=asked_at).ids == [late.id]

    assert (found("2025-11-19T03:00:00Z"), found("2025-11-19T12:00:00+09:00")) == (False, True)
    configure_ledger(ledger, timezone="Asia/Tokyo")
    assert (found("2025-11-19T03:00:00Z"), found("2025-11-19T12:00:00")) == (True, True)


def test_a_logged_recall_keeps_its_period(ledger):
    noted(ledger, "Deployed the mailer.", 1)
    reply = asked(ledger, "What did I deploy yesterday?", asked_at="2025-11-19T15:00:00-05:00")
    assert read_log(ledger, reply.recall_id).question.time.period == reply.period


@pytest.mark.parametrize("zone", ["Mars/Olympus", "../etc", "Europe", ""])
def test_an_unknown_zone_is_named(ledger, zone):
    with pytest.raises(InvalidError, match="timezone"):
        configure_ledger(ledger, timezone=zone)


def test_as_of_undoes_edits_archiving_and_later_writes_but_not_forgetting(ledger):
    port = remember(ledger, "The relay listens on port 3479.")
    owner, rack = remember(ledger, "Imani owns the printer."), remember(ledger, "The switch is in rack 12.")
    ask(ledger, "relay port")
    then = timezone.now()
    edit(ledger, port, content="The mailer listens on port 25.")
    archive_memory(ledger, owner.id)
    forget_memory(ledger, rack.id)
    remember(ledger, "The wifi password is larkspur.")
    vectors = list(Embedding.objects.values_list("digest"))

    def served(query, **options):
        return [one.content for one in ask(ledger, query, **options).bundle]

    assert served("What port does the relay listen on?", as_of=then) == [port.content]
    assert served("Who owns the printer?", as_of=then) == [owner.content]
    assert rack.content not in served("Which rack is the switch in?", as_of=then)
    assert not any("larkspur" in one for one in served("wifi password", as_of=then))
    assert served("Who owns the printer?") == []
    assert list(Embedding.objects.values_list("digest")) == vectors


def test_as_of_follows_the_dates_of_memories_that_were_stored_later(ledger):
    noted(ledger, "Ana lives in Oslo.", 300, id="oslo")
    noted(ledger, "Ana lives in Rome.", 100, id="rome", supersedes="oslo", valid_until=ASKED_AT)
    by_age = [
        ask(ledger, "Where does Ana live?", as_of=ASKED_AT - timedelta(days=age)).ids
        for age in (400, 200, 50, -1)
    ]
    assert by_age == [[], ["oslo"], ["rome"], []]


def test_as_of_does_not_show_what_has_since_been_made_private(ledger):
    note = remember(ledger, "The safe's code is 4417.")
    then = timezone.now()
    edit(ledger, note, user_id="ana")
    assert [ask(ledger, "code of the safe", as_of=then, user_id=user).ids for user in ("ben", "ana")] == [
        [],
        [note.id],
    ]


def test_an_event_of_the_period_leaves_out_what_only_may_have_held_then(ledger):
    remember(ledger, "The cat goes to the vet for its kidneys.", id="earlier", age=timedelta(days=200))
    assert ask(ledger, "Why was the cat at the vet yesterday?").ids == ["earlier"]
    remember(ledger, "Took the cat to the vet for a limp.", id="then", age=timedelta(days=1))
    assert ask(ledger, "Why was the cat at the vet yesterday?").ids == ["then"]


def test_the_latest_is_the_latest_as_of_the_question(ledger):
    noted(ledger, "Went skiing in Zermatt.", 300)
    then = noted(ledger, "Went skiing in Lech.", 20)
    noted(ledger, "Went skiing in Bormio.", -30)
    assert asked(ledger, "Where did I go skiing most recently?").ids[0] == then


@pytest.mark.parametrize("field", ["as_of", "asked_at"])
def test_an_offset_that_no_place_has_is_refused(ledger, field):
    assert ask(ledger, "relay", **{field: "2025-12-07T01:51:42+15:59"}).abstained
    with pytest.raises(InvalidError, match="16 hours"):
        ask(ledger, "relay", **{field: "2025-12-07T01:51:42+23:44"})
