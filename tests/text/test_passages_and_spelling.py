import random

import pytest

from memory.text.foreign import is_foreign
from memory.text.passages import LEFT_WHOLE, WINDOW, extract_request, searched_spans, window_around
from memory.text.spelling import correct_spelling
from memory.text.terms import terms_of


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("When is the dentsit?", "When is the dentist?"),
        ("dentst appointmnets", "dentist appointments"),
        ("Where is Draio?", "Where is Dario?"),
        ("Where is Darko or Dariq?", "Where is Darko or Dariq?"),
        ("a poster for my sifter", "a poster for my sifter"),
    ],
)
def test_only_a_slip_from_a_word_of_the_ledger_is_mended(models, query, expected):
    known = terms_of("Dario has a dentist appointment. The porter has a roster.", "english")
    mended = correct_spelling(
        query, known.__contains__, lambda terms: len(terms & known), models.embedder.dictionary
    )
    assert mended == expected


@pytest.mark.parametrize(
    ("text", "foreign"),
    [
        ("Où est la clé de la maison ?", True),
        ("Nyckeln ligger under dörrmattan utanför köket", True),
        ("投影仪 broken", True),
        ("kubectl rollout restart, then helmfile sync on the bastion", False),
        ("grafana loki promtail ports", False),
        ("María de la Cruz lives in Los Angeles", False),
        ("Zoë's café", False),
    ],
)
def test_names_and_jargon_are_not_another_language(models, text, foreign):
    assert is_foreign(text, models.embedder.dictionary) == foreign


def test_searched_parts_cover_any_text_and_each_is_read_within_a_small_window():
    chance = random.Random(0)
    for _ in range(200):
        pieces = ["word ", "end. ", "\n", "句子。", "x" * chance.randint(1, 900), "?  "]
        text = "".join(chance.choices(pieces, [30, 4, 1, 1, 0.2, 1], k=chance.randint(1, 500))).strip() or "a"
        spans = searched_spans(text)
        covered = {place for start, end in spans for place in range(start, end)}
        assert all(place in covered for place, character in enumerate(text) if not character.isspace())
        for start, end in spans:
            first, last = window_around(text, (start, end))
            assert first <= start < end <= last
            assert last - first <= (LEFT_WHOLE if len(text) <= LEFT_WHOLE else WINDOW)
        assert extract_request(text).strip()
