"""The per-call threshold, and `more`."""

import pytest

from memory.curation import configure_ledger
from memory.errors import InvalidError
from memory.retrieval import explain
from tests.ledgers import TRUSTED, ask, remember

BROTHER, SISTER = "My brother's birthday is on 4 May.", "When is my sister's birthday?"
VARIABLES = ("DATABASE_URL", "SECRET_KEY", "REDIS_URL", "SMTP_HOST", "S3_BUCKET", "SENTRY_DSN", "STRIPE_KEY")


def test_a_lower_setting_lets_a_default_draft_through(semantic_ledger):
    draft = remember(semantic_ledger, BROTHER)
    refused = ask(semantic_ledger, SISTER)
    probability = explain(semantic_ledger, refused.recall_id, draft.id).checks[0].value
    assert (refused.ids, probability < 0.25) == ([], True)
    configure_ledger(semantic_ledger, min_answer_probability=probability * 0.99)
    assert ask(semantic_ledger, SISTER).ids == [draft.id]


def test_a_lower_lexical_threshold_lets_a_default_draft_through(ledger):
    draft = remember(ledger, "The relay is old.")
    query = "relay port host owner rack vendor warranty serial"
    assert ask(ledger, query).ids == []
    assert ask(ledger, query, threshold=0.08).ids == [draft.id]


@pytest.mark.parametrize("mode", ["answer", "context"])
def test_a_threshold_holds_for_one_call_in_either_mode(semantic_ledger, mode):
    birthday = remember(semantic_ledger, BROTHER)
    assert ask(semantic_ledger, "pizza dough", mode=mode, threshold=0).ids == [birthday.id]
    assert ask(semantic_ledger, "pizza dough", mode=mode).ids == []
    assert ask(semantic_ledger, "my brother's birthday", mode=mode, threshold=1).ids == []
    assert ask(semantic_ledger, "my brother's birthday", mode=mode).ids == [birthday.id]


def test_no_threshold_lets_through_what_is_trusted_too_little(ledger_of_each_profile):
    remember(ledger_of_each_profile, "The relay listens on port 3479.", confidence=0.14)
    for threshold in (0, 0.01, 0.2):
        assert ask(ledger_of_each_profile, "relay port", threshold=threshold).ids == []


@pytest.mark.parametrize("wrong", [{"threshold": 1.5}, {"threshold": True}, {"mode": "background"}])
def test_a_wrong_mode_or_threshold_is_named(ledger, wrong):
    with pytest.raises(InvalidError, match=next(iter(wrong))):
        ask(ledger, "relay port", **wrong)


def test_a_list_is_served_whole_and_a_cut_one_says_so(ledger_of_each_profile):
    ledger, query = ledger_of_each_profile, "Which env vars are required?"
    listed = {remember(ledger, f"The env var {name} is required.").id for name in VARIABLES}
    remember(ledger, "Deploys run on Fridays.")
    whole, cut = ask(ledger, query), ask(ledger, query, max_memories=3)
    assert (set(whole.ids), whole.more, "More is stored" in whole.context) == (listed, False, False)
    assert (len(cut.ids), cut.more, "More is stored" in cut.context) == (3, True, True)
    assert ask(ledger, query, token_budget=20).more
    assert not ask(ledger, "What is the wifi password?").more


def test_a_list_longer_than_a_recall_can_score_says_that_there_is_more(ledger_of_each_profile):
    for number in range(40):
        remember(ledger_of_each_profile, f"The env var FLAG_{number} is required.", **TRUSTED)
    for limit in (8, 32):
        reply = ask(ledger_of_each_profile, "Which env vars are required?", max_memories=limit)
        assert (len(reply.ids), reply.more) == (limit, True)
