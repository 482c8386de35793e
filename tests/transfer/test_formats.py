import json
import random

import pytest

from bench.data.suite import SHIPPED
from memory.errors import InvalidError
from memory.models import Memory
from memory.transfer import export_memories, import_memories
from memory.transfer.importing.sources import ImportFile
from tests.ledgers import ask, stored
from tests.transfer.conftest import SAMPLES, fresh_ledger
from tests.transfer.test_spreadsheets import workbook

TEXT_SAMPLES = [
    "ledger.json",
    "graph.jsonl",
    "mem0.json",
    "service.json",
    "sheet.csv",
    "notes/MEMORY.md",
    "notes/deploys.md",
]


def sample(name):
    return (SAMPLES / name).read_text(encoding="utf-8")


def test_an_emr_ledger(ledger):
    assert import_memories(SAMPLES / "ledger.json", ledger.name).format == "EMR ledger"
    assert ask(ledger, "kiln").ids == ["kiln-new"]
    assert stored(ledger, "kiln-new").evidence[0].ref == "minutes/march.md"
    glaze = stored(ledger, "glaze")
    assert (glaze.type, glaze.created_at.isoformat()) == ("research", "2026-02-17T08:00:00+00:00")


def test_the_mcp_memory_server(ledger_of_each_profile):
    ledger = ledger_of_each_profile
    assert import_memories(SAMPLES / "graph.jsonl", ledger.name, dry_run=True).conflicting == ()
    assert "without observations" in import_memories(SAMPLES / "graph.jsonl", ledger.name).left_out[0].cause
    assert [(one.subject, one.content) for one in ledger.memories.all()][2:] == [
        ("Inês", "Cycles to the office"),
        ("Inês", "Inês works at Harbour"),
        ("Tomas", "Tomas reports to Inês"),
    ]
    for profile in (None, "lexical"):
        reply = ask(ledger, "Which service does Inês work on?", profile=profile)
        assert (reply.verdict, reply.conflicts) == ("answered", [])


def test_a_denial_in_one_list_is_still_a_conflict(ledger, tmp_path):
    (tmp_path / "a.md").write_text("# Dana\n- Dana is insured.\n- Dana is not insured.\n")
    import_memories(tmp_path, ledger.name)
    assert ask(ledger, "Is Dana insured?").verdict == "disputed"


def test_a_bullet_added_later_does_not_dispute_its_list(ledger, tmp_path):
    for bullets in (
        "- The build runs on heron.\n",
        "- The build runs on heron.\n- The build runs on egret.\n",
    ):
        (tmp_path / "a.md").write_text(f"# Build\n{bullets}")
        import_memories(tmp_path, ledger.name)
    assert len(ask(ledger, "build").ids) == 2


@pytest.mark.parametrize("bare", [False, True])
def test_mem0(imported, bare):
    document = json.loads(sample("mem0.json"))
    seats, allergy = imported(json.dumps(document["results"] if bare else document))
    assert (seats.id, seats.content, seats.user_id) == ("5b1e", "Prefers aisle seats", "noor")
    assert seats.updated_at.isoformat() == "2026-03-02T03:00:00+00:00"
    assert (seats.source_agent, seats.metadata["topic"], allergy.metadata) == (
        "planner",
        "travel",
        {"hash": "f00d"},
    )
    assert "must name the user" in next(imported.summary.remarks())


def test_what_has_expired_in_mem0_stays_expired(imported):
    row = {"memory": "The code is SPRING", "categories": ["shopping"], "expiration_date": "2025-09-01"}
    [offer] = imported(json.dumps({"results": [row]}))
    assert (offer.tags, offer.valid_until.isoformat()) == (("shopping",), "2025-09-02T00:00:00+00:00")


@pytest.mark.parametrize(("rows", "warned"), [(19, False), (20, True), (21, False)])
def test_exactly_one_page_of_mem0_is_pointed_out(imported, rows, warned):
    imported(json.dumps({"results": [{"id": f"m{n}", "memory": f"Fact {n}"} for n in range(rows)]}))
    assert ("default page" in str(imported.summary.notes)) == warned


@pytest.mark.parametrize(
    "wrapper", [{"export_metadata": {}}, {"export_date": "2026-05-01", "total_memories": 2}]
)
def test_mcp_memory_service(imported, wrapper):
    router, choice = imported(
        json.dumps(wrapper | {"memories": json.loads(sample("service.json"))["memories"]})
    )
    assert (router.type, router.tags, choice.type) == ("fact", ("network", "café"), "decision")
    assert router.metadata == {"floor": 2, "content_hash": "aa11", "memory_type": "note"}
    assert router.created_at.isoformat() == "2026-03-02T03:00:00.500000+00:00"


def test_a_folder_of_markdown(ledger):
    summary = import_memories(SAMPLES / "notes", ledger.name)
    cache = "The staging cache runs on heron, and is flushed nightly."
    assert [(one.subject, one.content, one.type) for one in ledger.memories.all()] == [
        ("Project notes: Staging", "The staging database runs on heron.", "fact"),
        ("Project notes: Staging", cache, "fact"),
        ("Project notes: Staging", f"{cache} Flushing takes a minute at the café.", "fact"),
        ("Project notes: Staging", "```sh\n- not a bullet\n```", "fact"),
        (
            "Deploy day",
            "Releases go out on Tuesdays.\n\n**Why:** nobody mends one over a weekend.",
            "decision",
        ),
        ("Reviews", "Keep pull requests small.", "fact"),
    ]
    assert ledger.memories.last().metadata == {
        "type": "feedback",
        "description": "How Inês likes pull requests",
    }
    assert {one.cause for one in summary.left_out} == {"only links to another note"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# Server\n- Alerts on CPU, memory\n- Tea, coffee", ["Alerts on CPU, memory", "Tea, coffee"]),
        ("Notes on CPU, memory\n\n- One", ["Notes on CPU, memory: One"]),
        ("Memory\n======\n- One", ["One"]),
        ("content\nOne\n1. FC Köln\nTwo", ["One", "1. FC Köln", "Two"]),
        ('# Title\ncontent,subject\n"One:\n- a",b', ["One:\n- a"]),
        ("---\n# Notes\n- One\n\n---\n- Two", ["One", "Two"]),
    ],
)
def test_markdown_and_tables_are_not_taken_for_each_other(imported, text, expected):
    assert [one.content for one in imported(text)] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "- Never do these:\n  - Deploy on Fridays\n- Tag it",
            ["Never do these: Deploy on Fridays", "Tag it"],
        ),
        ("- Ana\n  - Remote\n- Ben\n  - Remote", ["Ana: Remote", "Ben: Remote"]),
        ("- Hosts\n  1. Staging\n     - heron", ["Hosts: Staging: heron"]),
        ("- Ana bakes.\n  - Only rye", ["Ana bakes.", "Ana bakes. Only rye"]),
        ("- Ana bakes\n  - [Source](diary.md)", ["Ana bakes"]),
        ("Never do these:\n\n- Guess\n\n# Do\n- Ask", ["Never do these: Guess", "Ask"]),
        ("**Never**\n- Guess\n\nThat is all.\n\n- Ask", ["**Never**: Guess", "That is all.", "Ask"]),
        (f"- {'a' * 301}\n  - Short", ["a" * 301, "Short"]),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_bullet_keeps_the_words_that_lead_into_it(imported, text, expected):
    assert [one.content for one in imported(f"# Notes\n{text}")] == expected


def test_the_front_matter_of_a_list_goes_to_each_bullet(imported):
    front = "id: team\ntags: [ops, café]\nuser_id: noor\nstatus: evergreen\nauthor: Inês"
    memories = imported(f"---\n{front}\n---\n- One\n- Two")
    kept = {"file id": "team", "status": "evergreen", "author": "Inês"}
    assert [(one.tags, one.user_id, one.metadata) for one in memories] == [
        (("ops", "café"), "noor", kept)
    ] * 2


def test_a_year_read_into_the_future_is_pointed_out(imported):
    imported("content,created at\nOne,2020-01-01\nTwo,1 June 2168\n")
    assert imported.summary.notes == (
        "Rows created in the future: 1, the first at line 3. Check their years.",
    )


def test_one_heading_under_two_people_is_two_subjects(imported):
    memories = imported("# Ana\n## Likes\n- Tea\n# Ben\n## Likes\n- Tea\n## Work\n- Cooks")
    assert [one.subject for one in memories] == ["Ana: Likes", "Ben: Likes", "Ben: Work"]


def test_text_as_it_is_pasted(imported):
    assert [one.content for one in imported("```csv\ncontent\nOne\n```\n")] == ["One"]
    assert [one.content for one in imported("#\xa0List\n- One\n-\xa0Two")] == ["One", "Two"]


def test_a_bad_row_of_a_document_is_named_by_its_line(imported):
    with pytest.raises(InvalidError, match="line 9, item 3: confidence"):
        imported(sample("ledger.json").replace("0.75", "75"))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"Just some words.", "end its name in .txt"),
        (b"\xd0\xcf\x11\xe0 old", "Save it as xlsx"),
        (b"PK\x03\x04 torn", "not a readable xlsx"),
        (b'{\n "memories": [\n  {"content": }\n]}', "line 3: not valid JSON"),
        (b"[" * 100_000, "nested too deeply"),
        (b'{"schema": "continuity-ledger-v9", "memories": []}', "reads continuity-ledger-v1"),
        (b'{"schema": "emr-export-v9", "content": "a"}', "Upgrade"),
        (random.Random(0).randbytes(500), "is not text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_says_why(imported, data, cause):
    with pytest.raises(InvalidError, match=cause):
        imported(data)


@pytest.mark.parametrize("name", TEXT_SAMPLES)
def test_any_usual_encoding_and_line_end_gives_the_same_ledger(imported, name):
    def essence(memories):
        return [(one.content, one.subject, one.tags, one.metadata) for one in memories]

    clean = essence(imported(sample(name)))
    for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "cp1252"):
        for newline in ("\r\n", "\r"):
            assert essence(imported(sample(name).replace("\n", newline).encode(encoding))) == clean


def test_utf_8_is_never_taken_for_another_encoding():
    files = [path.read_text(encoding="utf-8") for path in SHIPPED.glob("*/memories.jsonl")]
    lines, chance = "".join(files).splitlines(), random.Random(0)
    oddities = ["€75", "10 °C", "Zoë", "it’s", "½", "\xa0", "→", "😀", "Łódź", "東京", "───", "\u200b", "ı"]
    for _ in range(1000):
        words = "\n".join(chance.sample(lines, chance.choice([1, 2, 30]))).split(" ")
        for oddity in chance.sample(oddities, chance.choice([1, 2, 6])):
            words.insert(chance.randrange(len(words)), oddity)
        files.append(" ".join(words[-chance.choice([12, len(words)]) :]))
    assert [text for text in files if ImportFile("file", text.encode()).text(None)[0] != text] == []


@pytest.mark.parametrize("name", TEXT_SAMPLES)
def test_importing_twice_changes_nothing(ledger, name):
    import_memories(SAMPLES / name, ledger.name)
    before = list(export_memories(ledger)), ledger.changes.count(), ledger.imports.count()
    assert import_memories(SAMPLES / name, ledger.name).new == 0
    assert (list(export_memories(ledger)), ledger.changes.count(), ledger.imports.count()) == before


def sound_file(name):
    if name == "xlsx":
        return workbook([["content", "created at"], ["One", "2026-03-14"], ["Two", 45000]])
    if name.startswith("export"):
        import_memories(SAMPLES / "ledger.json", (ledger := fresh_ledger()).name)
        return "".join(export_memories(ledger, name.split(".")[1])).encode()
    return (SAMPLES / name).read_bytes()


@pytest.mark.parametrize("name", [*TEXT_SAMPLES, "xlsx", "export.jsonl", "export.csv"])
def test_a_damaged_file_gives_a_result_or_a_named_error(imported, name):
    sound, chance, outcomes = sound_file(name), random.Random(name), set()
    splinters = [
        b"",
        b'"',
        b"\n",
        b",",
        b"null",
        b"[]",
        b"{}",
        b"-1e999",
        b"\x00",
        b"\xff",
        b"\\ud800",
        b": ",
        b"9" * 30,
    ]
    for _ in range(60):
        damaged, before = bytearray(sound), Memory.objects.count()
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(damaged) + 1)
            damaged[at : at + chance.choice([0, 1, 4, 30, 10_000])] = chance.choice(splinters)
        try:
            added = len(imported(bytes(damaged), skip_bad_rows=chance.random() < 0.5))
        except InvalidError:
            added = 0
        assert Memory.objects.count() == before + added
        outcomes.add(added)
    assert len(outcomes) > 1


@pytest.mark.parametrize("name", ["ledger.json", "graph.jsonl", "mem0.json", "service.json", "export.jsonl"])
def test_a_value_of_any_other_kind_gives_a_result_or_a_named_error(imported, name):
    text, chance, refused = sound_file(name).decode(), random.Random(name), 0
    odd = [None, True, -1, 1e308, 10**30, "", "x" * 300, "\x00", "\ud800", [], [[]], [None], {}, {"a": []}]
    for _ in range(80):
        documents = [json.loads(part) for part in (text.splitlines() if name.endswith("l") else [text])]
        holder, key = documents, chance.randrange(len(documents))
        while holder[key] and isinstance(holder[key], dict | list) and chance.random() < 0.9:
            holder = holder[key]
            key = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        holder[key] = chance.choice(odd)
        try:
            imported("\n".join(map(json.dumps, documents)))
        except InvalidError:
            refused += 1
    assert 0 < refused < 80
