"""Ledgers in other languages than English, and English ledgers that meet such text."""

from datetime import timedelta

import pytest

from memory.curation import configure_ledger
from memory.models import Embedding
from memory.retrieval import foreign_texts
from tests.ledgers import ask, remember
from tests.processes import call, wait_until

CARPENTER, SISTER = "Ich verdiene mein Geld als Tischler.", "Meine Schwester wohnt in Graz."
MY_JOB = "Welchen Beruf habe ich?"


@pytest.fixture
def ledger(semantic_ledger, multilingual_models):
    configure_ledger(semantic_ledger, language="multilingual")
    return semantic_ledger


@pytest.mark.parametrize("language", ["german", "multilingual"])
def test_a_paraphrase_in_german(ledger, language):
    configure_ledger(ledger, language=language)
    carpenter, _ = remember(ledger, CARPENTER), remember(ledger, SISTER)
    reply = ask(ledger, MY_JOB)
    assert (reply.ids, reply.warnings) == ([carpenter.id], [])


@pytest.mark.parametrize("language", ["spanish", "multilingual"])
def test_a_near_miss_in_spanish(ledger, language):
    configure_ledger(ledger, language=language)
    brother = remember(ledger, "El cumpleaños de mi hermano es el 3 de mayo.")
    remember(ledger, "Mi hermana vive en Cuenca.")
    assert ask(ledger, "¿Cuándo es el cumpleaños de mi hermana?").abstained
    assert ask(ledger, "¿Cuándo es el cumpleaños de mi hermano?").ids == [brother.id]


@pytest.mark.parametrize(
    ("content", "query", "answer"),
    [
        (SISTER, "Where does my sister live?", "Graz"),
        ("🎂 Моя сестра живёт в Казани.", "Где живёт моя сестра?", "Казани"),
        ("𠮷田さんは札幌に住んでいます。", "𠮷田さんはどこに住んでいますか？", "札幌"),
        ("تسكن أختي في القاهرة.", "أين تسكن أختي؟", "القاهرة"),
        ("मेरी बहन जयपुर में रहती है।", "मेरी बहन कहाँ रहती है?", "जयपुर"),
        ("Ma sœur ai\u0302ne\u0301e habite a\u0300 Orle\u0301ans.", "Où habite ma sœur ?", "Orle\u0301ans"),
    ],
)
def test_the_span_falls_on_the_answer_in_each_script(ledger, content, query, answer):
    remember(ledger, content)
    [served] = ask(ledger, query).bundle
    assert served.content[served.span.start : served.span.end] == served.span.text
    assert answer in served.span.text
    assert len(served.span.text) < len(served.content) * 0.7


def test_a_task_gets_its_background(ledger):
    allergy = remember(ledger, "Soy alérgica a los cacahuetes.")
    remember(ledger, "Mi coche es un Seat León gris.")
    reply = ask(ledger, "Prepárame una receta de pad thai para esta noche")
    assert (reply.mode, reply.ids) == ("context", [allergy.id])


@pytest.mark.parametrize(
    ("earlier", "later", "query"),
    [
        ("Ich wohne in Leipzig.", "Ich bin nach Bremen gezogen.", "Wo wohne ich?"),
        ("家賃は月8万円です。", "家賃が月9万円に上がりました。", "家賃はいくらですか？"),
    ],
)
def test_a_later_value_replaces_an_earlier_one(ledger, earlier, later, query):
    old, new = remember(ledger, earlier, age=timedelta(days=200)), remember(ledger, later)
    [served] = ask(ledger, query).bundle
    assert (served.memory_id, [one.memory_id for one in served.replaces]) == (new.id, [old.id])


def test_a_restatement_is_folded(ledger):
    said = [
        remember(ledger, one).id for one in ("Mi perro se llama Tango.", "El nombre de mi perro es Tango.")
    ]
    [served] = ask(ledger, "¿Cómo se llama mi perro?").bundle
    assert sorted([served.memory_id, *served.restated_by]) == sorted(said)


def test_vectors_of_the_two_families_never_mix(ledger, other_ledger):
    """A ledger that changed its language scores exactly as one that always had it."""

    def scores(one):
        reply = ask(one, "Which city does my sister live in?")
        return [(served.memory_id, round(served.activation, 3)) for served in reply.bundle]

    configure_ledger(other_ledger, language="english")
    for one in (ledger, other_ledger):
        remember(one, "My sister lives in Graz.", id="sister")
        remember(one, "The kiln is fired on Thursdays.", id="kiln")
    multilingual, english = scores(ledger), scores(other_ledger)
    configure_ledger(ledger, language="english")
    configure_ledger(other_ledger, language="multilingual")
    assert (scores(ledger), scores(other_ledger)) == (english, multilingual)

    vectors = Embedding.objects.values_list("memory__public_id", "family", "vector")
    assert (len(vectors), len({(*names, bytes(vector)) for *names, vector in vectors})) == (8, 4)
    assert len({bytes(vector) for *_, vector in vectors}) == 4


def test_a_server_embeds_a_ledger_again_when_its_language_changes(emr, tmp_path, multilingual_models):
    lockers = [f"Schließfach {number} steht im Keller." for number in range(80)]
    (tmp_path / "notes.csv").write_text("\n".join(["content", CARPENTER, SISTER, *lockers]), "utf-8")
    emr.run("import_memories", tmp_path / "notes.csv", "--ledger", "team")
    token = emr.token("team")
    count = "from memory.models import Embedding as E; print(E.objects.filter(family='multilingual').count())"
    with emr.serving() as (url, _):
        assert call(f"{url}api/v1/recall", token, {"query": MY_JOB})["abstained"]
        emr.run("configure_ledger", "team", "language=german")
        wait_until(lambda: int(emr.run("shell", "--no-imports", "--command", count)) == 82)
        reply = call(f"{url}api/v1/recall", token, {"query": MY_JOB})
    assert [one["content"] for one in reply["bundle"]] == [CARPENTER]


@pytest.mark.parametrize(
    ("content", "query", "warning", "foreign"),
    [
        ("My sister lives in Graz.", "Wo wohnt meine Schwester?", "The query", ["questions"]),
        (SISTER, "Who lives in Graz?", "Many of the closest memories", ["memories"]),
        (SISTER, "Wo wohnt meine Schwester?", "The query", ["memories", "questions"]),
    ],
)
def test_an_english_ledger_names_the_setting(semantic_ledger, content, query, warning, foreign):
    remember(semantic_ledger, content)
    [said] = ask(semantic_ledger, query).warnings
    assert (said.startswith(warning), "`language`" in said) == (True, True)
    assert foreign_texts(semantic_ledger) == foreign


def test_foreign_names_and_bare_numbers_are_no_reason_to(semantic_ledger):
    remember(semantic_ledger, "Jürgen Müller runs the São Paulo office.")
    assert [ask(semantic_ledger, query).warnings for query in ("Who runs São Paulo?", "8471")] == [[], []]
    assert foreign_texts(semantic_ledger) == []
