from datetime import UTC, datetime, timedelta, timezone
from functools import partial
from random import Random
from zoneinfo import ZoneInfo

import pytest

from memory.dates import Tense, date_memory, read_time, tense_of, widest_time

# A Wednesday.
NOW = datetime(2025, 11, 19, 15, tzinfo=UTC)


def asked(query, now=NOW):
    return read_time(query, now, ledger_began=0)


def days(period):
    """Its first and last day."""
    return f"{period.start:%Y-%m-%d} {period.end - timedelta(seconds=1):%Y-%m-%d}"


PERIODS = {
    "today": "2025-11-19 2025-11-19",
    "yesterday": "2025-11-18 2025-11-18",
    "the day before yesterday": "2025-11-17 2025-11-17",
    "last night": "2025-11-18 2025-11-19",
    "on Monday": "2025-11-17 2025-11-17",
    "on Friday": "2025-11-14 2025-11-14",
    "last Wednesday": "2025-11-12 2025-11-12",
    "on Tuesday last week": "2025-11-11 2025-11-11",
    "over the weekend": "2025-11-14 2025-11-16",
    "this week": "2025-11-17 2025-11-23",
    "last week": "2025-11-10 2025-11-16",
    "the week before last": "2025-11-03 2025-11-09",
    "in the past two weeks": "2025-11-05 2025-11-19",
    "in the last 3 days": "2025-11-16 2025-11-19",
    "last month": "2025-10-01 2025-10-31",
    "last March": "2025-03-01 2025-03-31",
    "last November": "2024-11-01 2024-11-30",
    "in December": "2024-12-01 2024-12-31",
    "in May 2023": "2023-05-01 2023-05-31",
    "in late September": "2025-09-20 2025-09-30",
    "in the first week of June": "2025-06-01 2025-06-07",
    "on 14 October": "2025-10-14 2025-10-14",
    "on October 14th, 2024": "2024-10-14 2024-10-14",
    "on 2025-10-14": "2025-10-14 2025-10-14",
    "on 10/14": "2025-10-14 2025-10-14",
    "on 14/10": "2025-10-14 2025-10-14",
    "on the Fourth of July": "2025-07-04 2025-07-04",
    "on 14.10.2025": "2025-10-14 2025-10-14",
    "on NYE": "2024-12-31 2024-12-31",
    "on Cyber Monday": "2024-12-02 2024-12-02",
    "on Easter Sunday": "2025-04-20 2025-04-20",
    "over Thanksgiving 2023": "2023-11-22 2023-11-26",
    "between Christmas and New Year": "2024-12-24 2025-01-01",
    "the week before Christmas": "2024-12-14 2024-12-23",
    "the day after Halloween": "2025-11-01 2025-11-01",
    "the weekend before last": "2025-11-07 2025-11-09",
    "on the weekend of 14 September": "2025-09-12 2025-09-14",
    "the first weekend of June": "2025-06-06 2025-06-08",
    "in the 1st quarter": "2025-01-01 2025-03-31",
    "in H2 2024": "2024-07-01 2024-12-31",
    "in the last two months of 2024": "2024-11-01 2024-12-31",
    "in recent weeks": "2025-09-24 2025-11-19",
    "a little over a year ago": "2024-07-14 2024-12-15",
    "this time last year": "2024-10-05 2025-01-04",
    "on the 25th": "2025-10-25 2025-10-25",
    "three days ago": "2025-11-16 2025-11-16",
    "a couple of days ago": "2025-11-16 2025-11-17",
    "two weeks ago": "2025-11-02 2025-11-09",
    "about a month ago": "2025-10-04 2025-11-03",
    "in the summer": "2025-06-01 2025-08-31",
    "last winter": "2024-12-01 2025-02-28",
    "in Q3": "2025-07-01 2025-09-30",
    "in 2024": "2024-01-01 2024-12-31",
    "earlier this year": "2025-01-01 2025-12-31",
    "since August": "2025-08-01 2025-11-20",
    "from June onwards": "2025-06-01 2025-11-20",
    "in mid-September": "2025-09-10 2025-09-22",
    "on 3-5 Nov": "2025-11-03 2025-11-05",
    "Jul-Sep": "2025-07-01 2025-09-30",
    "last wk": "2025-11-10 2025-11-16",
    "over Easter": "2025-04-18 2025-04-21",
    "in the first two months of the year": "2025-01-01 2025-02-28",
    "between March and May": "2025-03-01 2025-05-31",
    "from December to February": "2024-12-01 2025-02-28",
}


@pytest.mark.parametrize(("phrase", "expected"), PERIODS.items())
def test_a_phrase_gives_its_period_and_leaves_the_question(phrase, expected):
    time, rest = asked(f"What did I deploy {phrase}?")
    assert (days(time.period), time.period.phrase, rest) == (expected, phrase, "What did I deploy?")


@pytest.mark.parametrize(
    "query",
    [
        "What is May's phone number?",
        "What did May say?",
        "Who sang the song Yesterday?",
        "Which class do I have on Friday?",
        "What did we agree about deploys on Fridays?",
        "What is the plan for the June wedding?",
        "What was the Friday meeting about?",
        "What is my morning routine?",
        "What should I cook tonight?",
        "Book a table for Saturday",
        "Plan a hike this weekend",
        "Book a table on Friday",
        "I went hiking last weekend. Which boots do I own?",
        "Did I run more in March or in April?",
        "What did I do on 31 February?",
        "Was it version 2019.3 or 1/2 of it?",
        "What is my last name?",
        "Where is the first aid kit?",
        "Which came first, Lisbon or Oslo?",
    ],
)
def test_what_only_looks_like_a_time_is_no_condition(query):
    time, rest = asked(query)
    assert (time.period, time.order, rest) == (None, None, query)


@pytest.mark.parametrize(
    ("query", "order", "rest"),
    [
        ("Which film did I see most recently?", "latest", "Which film did I see?"),
        ("When did I last see the dentist?", "latest", "When did I see the dentist?"),
        ("Where did I ski for the first time?", "earliest", "Where did I ski?"),
        ("What was my first marathon?", "earliest", "What was my marathon?"),
    ],
)
def test_the_latest_and_the_earliest(query, order, rest):
    time, left = asked(query)
    assert (time.order, left) == (order, rest)


def test_a_day_is_the_local_one_even_when_the_clocks_change():
    sydney = datetime(2025, 10, 5, 22, tzinfo=UTC).astimezone(ZoneInfo("Australia/Sydney"))
    period = asked("What did I do yesterday?", sydney)[0].period
    assert (period.start.isoformat(), period.end.isoformat()) == (
        "2025-10-05T00:00:00+10:00",
        "2025-10-06T00:00:00+11:00",
    )


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Deployed the mailer.", ["2025-11-19 2025-11-19"]),
        ("Yesterday I deployed the mailer.", ["2025-11-18 2025-11-18"]),
        ("The payroll run finished on December 3.", ["2024-12-03 2024-12-03"]),
        ("The audit is on December 3.", ["2025-12-03 2025-12-03"]),
        ("Booked a flight for 14 March.", ["2025-11-19 2025-11-19", "2026-03-14 2026-03-14"]),
        ("Has yoga on Friday.", ["2025-11-19 2025-11-19"]),
        ("Bought a 2015 Honda for May.", ["2025-11-19 2025-11-19"]),
    ],
)
def test_a_memory_is_dated_by_its_text_or_else_by_its_writing(content, expected):
    assert list(map(days, date_memory(content, NOW, UTC).periods)) == expected


@pytest.mark.parametrize(
    ("text", "tense"),
    [
        ("Went skiing", Tense.PAST),
        ("User has finally moved", Tense.PAST),
        ("The dog is called Pixel", Tense.PRESENT),
        ("Needs a red shed", Tense.PRESENT),
        ("We'll ship it", Tense.FUTURE),
        ("Dinner with Jo", Tense.UNKNOWN),
    ],
)
def test_the_first_verb_gives_the_tense(text, tense):
    assert tense_of(text) == tense


def test_the_index_holds_a_memorys_time_in_every_zone():
    chance = Random(0)
    for _ in range(400):
        content = f"Deployed it {chance.choice(list(PERIODS))}."
        written = NOW + timedelta(hours=chance.randrange(-9000, 9000))
        start, end, _ = widest_time(partial(date_memory, content, written))
        for period in date_memory(
            content, written, timezone(timedelta(hours=chance.randint(-12, 14)))
        ).periods:
            assert start <= period.start.timestamp() < period.end.timestamp() <= end, (content, written)


def test_no_jumble_of_dates_raises():
    chance, words = (
        Random(0),
        [*" ".join(PERIODS).split(), "999", "00", "0/0", "next", "years", "and", "-", "İ"],
    )
    for _ in range(1500):
        text = "did " + " ".join(chance.choices(words, k=chance.randint(1, 6)))
        now = chance.choice([NOW, datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)])
        period = asked(text, now)[0].period
        assert period is None or period.start < period.end, text
        start, end, _ = widest_time(partial(date_memory, text, now))
        assert start <= end


def test_a_month_that_has_barely_begun_is_last_years_unless_it_is_called_this():
    new_year = datetime(2026, 1, 1, 12, tzinfo=UTC)
    last_years, this_years = (
        asked(f"What did I buy {words}?", new_year)[0] for words in ("in January", "this January")
    )
    assert (last_years.period.start.year, this_years.period.start.year) == (2025, 2026)


@pytest.mark.parametrize(
    ("query", "names_a_period"),
    [
        ("Where did we go for Easter?", True),
        ("Which eggs did I order for Easter?", False),
        ("my swimming sessions before 2025", True),
        ("hairdresser visits Dec 2024 to Mar 2025", True),
    ],
)
def test_an_occasion_and_a_search_without_a_verb(query, names_a_period):
    assert bool(asked(query)[0].period) == names_a_period


def test_a_request_in_the_present_tense_does_not_make_a_standing_fact():
    assert not date_memory("Team lunch overran, so can you move my 2pm?", NOW, UTC).is_standing


def test_a_date_that_something_was_moved_to_lies_ahead():
    moved = date_memory("Moved the party to 3 May.", NOW, UTC)
    assert (days(moved.told[0]), moved.moment >= NOW) == ("2026-05-03 2026-05-03", True)
