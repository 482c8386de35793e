"""Spreadsheets that were not made for EMR."""

import csv
import io
import random
import re

import pytest
from django.core.management import call_command
from openpyxl import Workbook

from memory.curation import verify_memory
from memory.errors import InvalidError
from memory.transfer import ImportFile, ImportOptions, check_files, import_memories
from tests.ledgers import ask
from tests.transfer.conftest import write_files
from tests.transfer.test_spreadsheets import workbook

GUESTS = "Name,Memory\nAna,Allergic to peanuts\nBen,Vegetarian\nCleo,Vegetarian\nDan,Allergic to peanuts\n"


def test_two_people_with_the_same_note_stay_two(semantic_ledger, tmp_path):
    assert import_memories(write_files(tmp_path, {"g.csv": GUESTS}) / "g.csv", semantic_ledger.name).new == 4
    assert [one.subject for one in ask(semantic_ledger, "What is Ana allergic to?").bundle] == ["Ana"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Topic,Note\nWifi,It is Harbour.", [("Wifi", "It is Harbour.")]),
        ("Topic;Person;Fact\nDiet;Ana;Vegan", [("Diet: Ana", "Vegan")]),
        (
            "Name,Phone,Notes\nAna,0114,Late\nBen,0115,",
            [("Ana", "Phone: 0114; Notes: Late"), ("Ben", "Phone: 0115")],
        ),
        ("Host,Port\nheron,22", [("", "Host: heron; Port: 22")]),
        (
            "Our hosts,\n\nHost,Port\nheron,22\negret,23",
            [("", "Host: heron; Port: 22"), ("", "Host: egret; Port: 23")],
        ),
        (
            "Ana likes tea, not coffee.\nBen is tall.",
            [("", "Ana likes tea, not coffee."), ("", "Ben is tall.")],
        ),
        ("Memory\n\ncontent\nAna likes tea", [("", "Ana likes tea")]),
        ('content\tsubject\n"Open\ta\nOne\tb\n27"\tc', [("a", '"Open'), ("b", "One"), ("c", '27"')]),
        ('subject\tcontent\na\t"One\nand ""two"""', [("a", 'One\nand "two"')]),
    ],
)
def test_columns_are_guessed(imported, text, expected):
    assert [(one.subject, one.content) for one in imported(text, "sheet.csv")] == expected


@pytest.mark.parametrize(
    ("date", "role"),
    [
        ("2026-01-02", "created_at"),
        ("03/04/2026", "metadata"),
        ("2190-01-01", "metadata"),
        ("soon", "metadata"),
    ],
)
def test_a_date_column_dates_the_memory_only_if_it_surely_can(imported, date, role):
    imported(f"Note,Date\nOne,{date}")
    assert imported.summary.columns[1].role == role


def test_the_date_order_settles_a_date_column(imported):
    assert imported("Note,Date\nOne,03/04/2025", date_order="day-first")[0].created_at.month == 4


def test_the_ledgers_own_values_are_known_however_they_are_typed(imported):
    [one] = imported("content,status,confidence\nOne,Archived.,8.5E-01")
    assert (one.status, one.confidence) == ("archived", 0.85)


def test_a_sheets_own_status_type_and_links_are_kept_in_metadata(imported):
    header = ["ID", "Type", "Status", "Content", "Links", "Confidence"]
    rows = [[1, "Decision", "Approved", "One", "[wiki](a.md)", "High"], [2, "Contact", "Verified", "Two"]]
    first, second = imported(workbook([header, *rows]))
    assert (first.type, first.status, second.type, second.status) == ("decision", "draft", "fact", "verified")
    assert first.metadata == {"ID": "1", "Status": "Approved", "Links": "[wiki](a.md)", "Confidence": "High"}
    assert "'Status', 'Type'" in next(imported.summary.remarks())


def test_row_numbers_collide_with_no_other_sheets_and_survive_sorting(ledger, tmp_path):
    sheets = {"a.csv": "ID,Note\n1,One\n2,Two", "b.csv": "ID,Note\n1,Three", "c.csv": "ID,Note\n1,Two\n9,One"}
    write_files(tmp_path, sheets)
    assert [import_memories(tmp_path / name, ledger.name).new for name in [*sheets, *sheets]] == [
        2,
        1,
        0,
        0,
        0,
        0,
    ]
    assert ledger.memories.named("1").content == "One"


def test_rows_that_differ_in_any_kept_column_are_different_memories(ledger, tmp_path, monkeypatch):
    monkeypatch.setattr("memory.transfer.importing.storing.BATCH_SIZE", 1)
    header = "Note,Table,Status\n"
    write_files(
        tmp_path, {"a.csv": f"{header}Vegan,1,\nVegan,2,\nVegan,1,", "b.csv": f"{header}Vegan,3,\nVegan,2,"}
    )
    first = import_memories(tmp_path / "a.csv", ledger.name)
    assert (first.new, list(map(str, first.merged))) == (2, ["line 4: says the same as line 2"])
    verify_memory(ledger, ledger.memories.last().public_id)
    second = import_memories(tmp_path / "b.csv", ledger.name)
    assert (second.new, [one.place.line for one in second.skipped]) == (1, [3])


@pytest.mark.parametrize("cell", ["['food', 'drink']", "{food,drink}", '{"food","drink"}', "[food, drink]"])
def test_tags_as_python_and_postgresql_print_them(imported, cell):
    assert imported(workbook([["content", "tags"], ["One", cell]]))[0].tags == ("food", "drink")


@pytest.mark.parametrize(
    ("number", "pattern", "shown"),
    [(7, "00000", "00007"), (5550114, r"000\-0000", "555-0114"), (123, "00", "123"), (0.07, "0%", "7%")],
)
def test_a_number_is_read_as_it_is_shown(imported, number, pattern, shown):
    book, saved = Workbook(), io.BytesIO()
    book.active.append(["content", "user_id"])
    book.active.append(["One", number])
    book.active["B2"].number_format = pattern
    book.save(saved)
    assert imported(saved.getvalue())[0].user_id == shown


def test_the_command_maps_and_ignores_columns(ledger, tmp_path, capsys):
    path = write_files(tmp_path, {"a.csv": "Memory,Remark,Owner,PIN\n16 GB,Runs hot,ana,4417"}) / "a.csv"
    choices = ["--column=remark=content", "--column=Owner=User ID", "--column=PIN=ignore"]
    call_command("import_memories", path, "--ledger", ledger.name, *choices)
    [memory] = ledger.memories.records()
    assert (memory.content, memory.user_id, memory.metadata) == ("Runs hot", "ana", {"Memory": "16 GB"})
    assert "Memory=metadata, Remark=content, Owner=user_id, PIN=ignore" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"Nom": "subject"}, "no column named 'Nom'. Its columns are: 'Name', 'Memory'"),
        ({"Name": "owner"}, "'owner' should be a field"),
        ({"Name": "user_id", "Memory": "user_id"}, "Only one column"),
    ],
)
def test_a_wrong_choice_of_column_is_named(imported, columns, cause):
    with pytest.raises(InvalidError, match=cause):
        imported(GUESTS, columns=columns)


def test_no_word_of_a_table_is_lost_unannounced():
    names = [
        "Note",
        "Name",
        "Topic",
        "Status",
        "Type",
        "Links",
        "ID",
        "Tags",
        "Date",
        "Owner",
        "",
        "Metadata",
    ]
    for seed in range(500):
        chance, numbers = random.Random(seed), iter(range(10**6))

        def cell(chance=chance, numbers=numbers):
            return chance.choice(["{}", "{} {}", "", "{}, {}", '"{}"', "{}; {}"]).format(
                f"w{next(numbers)}w", f"w{next(numbers)}w"
            )

        header = chance.sample(names, chance.randint(1, 5))
        rows = [*[[cell()]] * chance.randint(0, 1), *[header] * (chance.random() < 0.9)]
        rows += [[cell() for _ in header] for _ in range(chance.randint(1, 6))] + [["w0end"] * len(header)]
        text = io.StringIO()
        csv.writer(text, delimiter=chance.choice(",;\t")).writerows(rows)
        data = workbook(rows) if seed % 10 == 0 else text.getvalue().encode()
        checked = check_files([ImportFile("a.csv", data)], None, ImportOptions())
        headings = [one.name for one in checked.summary.columns]
        kept = set(
            re.findall(
                r"w\d+w",
                f"{[row.memory for row, _ in checked.plan.rows]} {headings}",
            )
        )
        announced = {one.place.line for one in checked.summary.left_out + checked.summary.rejected}
        lost = [
            row
            for line, row in enumerate(rows, start=1)
            if line not in announced and not kept >= set(re.findall(r"w\d+w", str(row)))
        ]
        assert (seed, lost) == (seed, [])
