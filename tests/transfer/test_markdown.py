"""Notes as people and agents keep them."""

import random
import re
from zipfile import ZipFile

import pytest

from memory.errors import InvalidError
from memory.transfer import ImportFile, ImportOptions, check_files, import_memories
from tests.ledgers import ask
from tests.transfer.conftest import fresh_ledger, write_files

FAMILY = {
    "mum.md": "# Mum\n## Basics\n- Birthday is 4 May\n- Lives in Leeds\n## Health\n- Allergic to penicillin",
    "dad.md": "# Dad\n\n## Basics\n- Birthday is 19 October\n- Lives in Leeds\n",
}


@pytest.fixture
def contents(imported):
    return lambda text: [one.content for one in imported(text, "notes.md")]


def left_out(summary):
    return list(map(str, summary.left_out))


def test_each_persons_file_answers_for_that_person(semantic_ledger, tmp_path):
    assert import_memories(write_files(tmp_path, FAMILY), semantic_ledger.name).new == 5
    assert ask(semantic_ledger, "Is Dad allergic to penicillin?").abstained
    [birthday] = ask(semantic_ledger, "When is Dad's birthday?").bundle
    assert (birthday.subject, birthday.content) == ("Dad: Basics", "Birthday is 19 October")


@pytest.mark.parametrize(
    ("name", "text", "subject"),
    [
        ("mum.md", "- Gardens", "mum"),
        ("mum.md", "# Health\n- Gardens", "mum: Health"),
        ("mum/notes.md", "## Hobbies\n- Gardens", "mum: Hobbies"),
        ("docs/0007-use-sqlite.md", "# 7. Use SQLite\n## Decision\nIt is small.", "Use SQLite: Decision"),
        ("CLAUDE.md", "# Harbour\n## Tests\n### Speed\n- Be quick", "Harbour: Tests: Speed"),
        ("p17.md", "---\ntitle: Ana Ruiz\n---\n## Work\n- Cooks", "Ana Ruiz: Work"),
        (".cursor/rules/go.mdc", "<never_do>\n- Panic\n</never_do>", "go: never do"),
    ],
)
def test_a_memory_knows_what_it_is_about_and_where_it_came_from(ledger, tmp_path, name, text, subject):
    import_memories(write_files(tmp_path, {name: text}), ledger.name)
    [memory] = ledger.memories.records()
    line = next(number for number, one in enumerate(text.split("\n"), 1) if memory.content in one)
    assert (memory.subject, memory.evidence[0].ref) == (subject, f"{name}:{line}")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "The tool is a set of shell scripts that use standard\nUnix tools.\n\nIt is small.",
            ["The tool is a set of shell scripts that use standard Unix tools.", "It is small."],
        ),
        ("Ana keeps bees\nThe wifi is Harbour", ["Ana keeps bees", "The wifi is Harbour"]),
        ("We use Helix.\nIt is fast.", ["We use Helix.\nIt is fast."]),
        ("Never:\nDeploy on Fridays\nForce a push", ["Never: Deploy on Fridays", "Never: Force a push"]),
        ("Never:\n\nDeploy on Fridays\nForce a push", ["Never: Deploy on Fridays", "Never: Force a push"]),
        ("Run the tests:\n\n```sh\nmake test\n```", ["Run the tests:\n```sh\nmake test\n```"]),
        ("- Run the tests:\n```\nmake test\n```", ["Run the tests:\n```\nmake test\n```"]),
        (
            "We use make. This tests.\n```\n# all\n```",
            ["We use make. This tests.", "This tests.\n```\n# all\n```"],
        ),
        ("> Backups run nightly.\n> - Keep seven", ["Backups run nightly.", "Keep seven"]),
        ("- [ ] Renew the domain\n- [x] Pay rent", ["To do: Renew the domain", "Done: Pay rent"]),
        ("| Host | Port |\n|---|---|\n| heron | 22 | old |", ["Host: heron; Port: 22; old"]),
        ("| content | subject |\n|---|---|\n| Likes tea | Ana |", ["Likes tea"]),
        ("<memories>\n    - One\n    - Two\n</memories>\n- Three", ["One", "Two", "Three"]),
        ("<details>\n<summary>More</summary>\n- One\n</details>", ["One"]),
        (
            "<rule>Be brief</rule>\n\nPrefer <button> to <div>.",
            ["rule: Be brief", "Prefer <button> to <div>."],
        ),
        ("[[Home]]\n\n- [[Ana]]", ["[[Ana]]"]),
        ("# Always use strict mode\n# Never use any type", ["Always use strict mode", "Never use any type"]),
        ("[docs]: https://example.org/docs", ["[docs]: https://example.org/docs"]),
        ('{"rules": ["Be brief"]}', ['{"rules": ["Be brief"]}']),
        ("• One\n• Two", ["One", "Two"]),
    ],
)
def test_every_kind_of_block_becomes_a_memory(contents, text, expected):
    assert contents(text) == expected


@pytest.mark.parametrize(
    ("text", "expected", "lines"),
    [
        ("- Lives in ~~Leeds~~ York\n- ~~Smokes~~\n  - Daily", ["Lives in York"], [1, 2, 3]),
        ("- [x] ~~Smokes~~\n- <del>Drinks</del>\n- Use `~~a~~`", ["Use `~~a~~`"], [1, 2]),
        ("## ~~Old plan~~\nWe sail.\n## Plan\nWe fly.", ["We fly."], [1, 2]),
        ("<del>\n\n- Smokes\n\n</del>\n\n- Runs", ["Runs"], [3]),
        ("<!--\n- Smokes\n\n-->\n- Runs <!-- rarely -->", ["Runs"], [2, 5]),
        ("- Runs\n\n## Later", ["Runs"], [3]),
    ],
)
def test_what_is_struck_out_or_hidden_is_left_out_by_line(contents, imported, text, expected, lines):
    assert contents(text) == expected
    assert [one.place.line for one in imported.summary.left_out] == lines


@pytest.mark.parametrize("depth", [10, 400])
def test_a_list_of_any_depth_is_read_and_so_is_what_follows(contents, depth):
    nested = "".join(f"{'  ' * level}- level{level}.\n" for level in range(depth))
    found = contents(f"{nested}\n# Later\n- The end.")
    assert [one.split()[-1] for one in found] == [*(f"level{level}." for level in range(depth)), "end."]


@pytest.mark.parametrize("front", ["", "---\nname: long\ntype: project\n---\n"])
def test_a_long_note_is_split_at_its_sentences(imported, front):
    sentences = [f"Fact number {number} is worth keeping." for number in range(400)]
    memories = imported(front + " ".join(sentences), "notes.md")
    assert " ".join(one.content for one in memories) == " ".join(sentences)
    assert max(len(one.content) for one in memories) <= 400


def test_text_with_nowhere_to_cut_is_still_kept(contents):
    text = "".join(f"{number:x}" for number in range(6000))
    assert "".join(contents(text)) == text


@pytest.mark.parametrize(
    ("entry", "kept"),
    [
        ("globs: **/*", {"globs": "**/*"}),
        ('summary: "ship it" means: merge # and tag', {"summary": '"ship it" means: merge # and tag'}),
        ("x: &a [1]\ny: [*a, *a]", {"x": "&a [1]", "y": "[*a, *a]"}),
        ("confidence: high\ncreated_at: someday", {"confidence": "high", "created_at": "someday"}),
        ("aliases:\n  - Jo\n  - Joanna\nempty:", {"aliases": ["Jo", "Joanna"]}),
    ],
)
def test_front_matter_never_costs_the_note(imported, entry, kept):
    memories = imported(f"---\n{entry}\ntags: [a, b]\n---\n- One\n- Two", "rules.mdc")
    assert [(one.content, one.tags, one.metadata) for one in memories] == [
        (content, ("a", "b"), kept) for content in ("One", "Two")
    ]


def test_a_note_whose_owner_cannot_be_read_is_not_shared(imported):
    with pytest.raises(InvalidError, match="user_id"):
        imported("---\nuser_id: [ana, ben]\n---\n- Smokes", "notes.md")


def test_one_file_may_hold_many_memories_with_ids(imported):
    pages = (f"---\nid: m{n}\ntype: decision\nfiles: \ncategories: ops\n---\nRule {n}.\n\n" for n in range(3))
    assert [(one.id, one.content, one.type, one.tags) for one in imported("".join(pages))] == [
        (f"m{n}", f"Rule {n}.", "decision", ("ops",)) for n in range(3)
    ]


@pytest.mark.parametrize(("status", "stored_as"), [("Accepted", "draft"), ("Superseded by 9", "archived")])
def test_a_decision_that_no_longer_holds_is_archived(imported, status, stored_as):
    memories = imported(f"# Use XML\n## Status\n{status}\n## Decision\nWe use XML.", "0001.md")
    assert {one.status for one in memories} == {stored_as}


def test_a_daily_note_is_dated_by_its_name(imported):
    assert imported("- Saw the dentist", "2026-03-04.md")[0].created_at.isoformat().startswith("2026-03-04")


@pytest.mark.parametrize("zipped", [False, True])
def test_a_folder_accounts_for_every_file(db, tmp_path, zipped):
    files = {
        **{name: f"Read from {name}." for name in ("a.md", "b.MDC", "c.markdown", "d.txt", ".cursorrules")},
        "Cafe.md": '---\ntype:\n  - "[[Cafes]]"\n---\n',
        "Daily.md": "---\ncreated: {{date}}\n---\n- Mood",
        "empty.md": "",
        "logo.png": b"\x89PNG",
        ".trash/old.md": "- Deleted",
    }
    path = write_files(tmp_path / "vault", files)
    if zipped:
        with ZipFile(path := tmp_path / "vault.zip", "w") as archive:
            for name, text in files.items():
                archive.writestr(f"vault/{name}", text)
    summary = import_memories(path, fresh_ledger().name)
    assert (summary.new, left_out(summary)) == (
        5,
        [
            ".trash: is hidden, or belongs to a tool",
            "Cafe.md, line 1: has only front matter, and no text",
            "Daily.md: is a template: its front matter has a placeholder",
            "empty.md: is empty",
            "logo.png: is not a Markdown or text file",
        ],
    )


def test_one_unreadable_file_is_named_and_the_rest_can_be_imported(ledger, tmp_path):
    write_files(tmp_path, {"a.md": "- One", "b.md": random.Random(0).randbytes(500)})
    summary = import_memories(tmp_path, ledger.name, skip_bad_rows=True)
    assert (summary.new, [str(one.place) for one in summary.rejected]) == (1, ["b.md"])


def random_document(chance):
    numbers = iter(range(10**6))

    def words(most=6):
        return " ".join(f"w{next(numbers)}w" for _ in range(chance.randint(1, most)))

    def phrase():
        forms = ["{}", "{}.", "{}:", "**{}**", "{} ~~{}~~", "~~{}~~", "`{}` {}", "<b>{}</b>", "[{}](a.md)"]
        forms += ["{} <!-- {} -->", "[ ] {}", "{} | {}", "<{}>", "{}. {}:", "~~{}", "<!-- {}", "{} -->"]
        return chance.choice(forms).format(words(), words()) if chance.random() < 0.97 else words(300)

    starts = [
        "",
        "",
        "",
        "- ",
        "- ",
        "  - ",
        "      * ",
        "1. ",
        "> ",
        "> - ",
        "# ",
        "## ",
        "#### ",
        "    ",
        "\t",
    ]
    whole = [
        "",
        "",
        "",
        "",
        "```",
        "~~~",
        "---",
        "===",
        "<rules>",
        "</rules>",
        "<details>",
        "</details>",
        "<del>",
    ]
    whole += ["</del>", "<!--", "-->", "-"]
    lines = []
    for _ in range(chance.randint(1, 25)):
        roll = chance.random()
        if roll < 0.06:
            rows = [f"| {' | '.join(phrase() for _ in range(chance.randint(1, 3)))} |" for _ in range(3)]
            lines += [f"| {words(1)} | {words(1)} |", "|---|---|", *rows[: chance.randint(0, 3)]]
        elif roll < 0.09:
            lines.append(f"<summary>{words()}</summary>")
        else:
            lines.append(chance.choice(whole) if roll < 0.4 else chance.choice(starts) + phrase())
    return lines


def test_no_word_of_a_document_is_lost_unannounced():
    for seed in range(1500):
        lines = random_document(random.Random(seed))
        checked = check_files(
            [ImportFile("notes.md", "\n".join(["Notes", "", *lines]).encode())], None, ImportOptions()
        )
        kept = set(
            " ".join(
                re.findall(
                    r"w\d+w",
                    " ".join(f"{row.memory.subject} {row.memory.content}" for row, _ in checked.plan.rows),
                )
            ).split()
        )
        announced = {one.place.line for one in checked.summary.left_out}
        lost = [
            line
            for number, line in enumerate(lines, start=3)
            if number not in announced and not kept >= set(re.findall(r"w\d+w", line))
        ]
        assert (seed, lost, checked.summary.rejected) == (seed, [], ())
