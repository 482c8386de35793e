from datetime import timedelta

import pytest

from memory.curation import configure_ledger
from memory.provenance import provenance
from tests.ledgers import TRUSTED, ask, remember


def test_a_year_old_draft_still_passes_the_gate(ledger):
    port = remember(ledger, "The relay listens on port 3479.", age=timedelta(days=365))
    assert ask(ledger, "Which port does the relay use?").ids == [port.id]


def test_an_off_topic_question_gets_nothing(ledger):
    remember(ledger, "Deploys run on Fridays.", **TRUSTED)
    reply = ask(ledger, "pizza recipe?")
    assert (reply.verdict, reply.abstained, reply.bundle, reply.related) == ("nothing", True, [], [])


def test_an_empty_ledger_says_so(ledger):
    assert "no live memories" in ask(ledger, "relay port").abstention_reason


def test_a_near_memory_is_listed_with_what_it_lacks(ledger):
    party = remember(ledger, "The party is on Sunday.", **TRUSTED)
    reply = ask(ledger, "Which bakery delivers the sister's birthday party cake?")
    assert (reply.verdict, reply.bundle) == ("related", [])
    assert [(near.memory_id, near.reason) for near in reply.related] == [
        (party.id, "does not mention 'bakery', 'delivers', 'sister' or 'birthday'")
    ]


def test_one_term_of_five_is_exactly_enough(ledger):
    kiln = remember(ledger, "kiln", **TRUSTED)
    assert ask(ledger, "kiln ash elm oak yew").ids == [kiln.id]
    assert ask(ledger, "kiln ash elm oak yew fir").abstained


def test_an_untrusted_memory_fails_however_well_it_matches(ledger):
    remember(ledger, "The relay listens on port 3479.", confidence=0.1)
    reply = ask(ledger, "relay port")
    assert reply.verdict == "related"
    assert "not trusted enough" in reply.related[0].reason


def test_untrusted_matches_do_not_crowd_out_a_trusted_one(ledger):
    for number in range(60):
        remember(ledger, f"Relay port rumour {number}", confidence=0.05)
    trusted = remember(ledger, "The relay uses 3479.", **TRUSTED)
    assert ask(ledger, "relay port rumour 3479").ids == [trusted.id]


def test_sharing_no_term_never_passes_even_with_the_thresholds_at_zero(ledger):
    remember(ledger, "Deploys run on Fridays.", **TRUSTED)
    configure_ledger(ledger, min_top_score=0, min_top_query_alignment=0, relevance_band=1)
    assert ask(ledger, "pizza recipe").abstained


def test_one_word_by_chance_does_not_answer_a_question_foreign_to_the_ledger(ledger):
    bank = remember(ledger, "The bank holiday is on Monday.", **TRUSTED)
    for number in range(30):
        remember(ledger, f"Shelf {number} is full.")
    assert ask(ledger, "river bank erosion").verdict == "related"
    assert ask(ledger, "bank closure").ids == [bank.id]
    configure_ledger(ledger, min_known_share=0)
    assert ask(ledger, "river bank erosion").ids == [bank.id]


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, 0.275),
        ({"confidence": 0}, 0.55 * 0.05),
        ({"type": "decision"}, 0.275),
        ({"status": "verified", "type": "decision"}, 0.55),
        ({"status": "verified", "evidence": ["a", "b"]}, 0.55),
        ({"status": "verified", "evidence": list("abcdefgh")}, 0.625),
        ({"status": "verified", "type": "architecture", "confidence": 1}, 1),
    ],
)
def test_provenance(ledger, fields, expected):
    assert provenance(remember(ledger, "kiln", **fields)).value == pytest.approx(expected)
