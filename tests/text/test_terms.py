import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from memory.text.terms import read_words, terms_of, whole_words


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("Where is the", set()),
        ("What's Ana’s tea? It isn't here, don't ask", {"ana", "tea", "ask"}),
        ("llm-gateway", {"llm-gateway", "llm", "gateway"}),
        ("127.0.0.1:8080", {"127.0.0.1:8080", "127.0.0.1", "8080", "127", "0", "1"}),
        ("Use v2.1.", {"use", "v2.1", "v2", "1"}),
        ("C++ or C#, not C", {"c++", "c#", "c"}),
        ("CAFÉ Straße Tromsø ＡＢＣ", {"cafe", "strass", "tromso", "abc"}),
        ("cafe\u0301", {"cafe"}),
        ("投影仪 wifi密码", {"投影", "影仪", "wifi", "密码"}),
        ("Tell me what you remember about Jellyfin", {"jellyfin"}),
        ("children ran", {"child", "run"}),
        ("Will moves to the US in May", {"will", "move", "us", "may"}),
        ("Will it rain? May I join us?", {"rain", "join"}),
        ("❤️ *** ---", set()),
    ],
)
def test_terms(text, terms):
    assert terms_of(text, "english") == terms


def test_the_language_chooses_stemmer_and_function_words():
    assert terms_of("Wo sind die Häuser?", "german") == terms_of("Haus", "german") == {"haus"}


def test_words_point_at_their_place_in_any_text():
    chance = random.Random(1)
    for _ in range(300):
        text = "".join(chance.choices("ab Z9-_.:'’tßéİ\u0301猫会ｶﾞ한\n+#ﷺ", k=25))
        for word in read_words(text, "english"):
            assert text[word.start : word.end] == word.text


def test_threads_get_the_same_stems():
    texts = [" ".join(f"w{thread}x{n}ationalizing" for n in range(300)) for thread in range(8)]
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda text: terms_of(text, "english"), texts))
    assert results == [{f"w{thread}x{n}ation" for n in range(300)} for thread in range(8)]


@pytest.mark.parametrize(
    ("text", "part", "whole"),
    [
        ("Ich bin Tischler.", "isch", "Tischler"),
        ("मेरी बहन जयपुर में है", "जयप", "जयपुर"),
        ("札幌に住んでいます", "札幌", "札幌"),
        ("か\u3099っこう", "か", "か\u3099"),
    ],
)
def test_a_span_cuts_no_word_and_no_letter_from_its_marks(text, part, whole):
    start, end = whole_words(text, (text.index(part), text.index(part) + len(part)))
    assert text[start:end] == whole


@pytest.mark.parametrize(
    "text", ["ｶﾞｯｺｳの先生", "か\u3099っこうの先生", "𠮷田の先生", "\u1112\u1161\u11ab국先生"]
)
def test_bigrams_keep_their_places_where_folding_changes_the_length(text):
    *_, last = words = list(read_words(text, "multilingual"))
    assert all(text[word.start : word.end] == word.text for word in words)
    assert (last.text, last.terms) == ("先生", ("先生",))
