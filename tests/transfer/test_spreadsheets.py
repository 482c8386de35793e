import csv
from datetime import datetime
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import Workbook

from memory.errors import InvalidError
from memory.transfer.importing import parsed_files, sources
from memory.transfer.importing.formats import workbook as xlsx
from tests.transfer.conftest import SAMPLES

CLEAN = (SAMPLES / "sheet.csv").read_text(encoding="utf-8")
UNTIDY = """Memory;;;
Exported by Zoë, 3 June;;;

Subject; Memory ;TAGS;Type;Status;Confidence;User ID;Created at;
Café;The café closes at six, sharp.;"hours; food";Fact;VERIFIED;0,85;;14.03.2026;
;;;;;;;;
Zoë;Zoë wants invoices in € only.;billing;preference;;60%;zoe;02.04.2026;
Depot;"Ask for ""Müller"" at the gate.";;task;draft;;;21 May 2026;
""".replace("\n", "\r\n")


def workbook(*sheets):
    book, saved = Workbook(), BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


def essence(memories):
    fields = (
        "content",
        "subject",
        "tags",
        "type",
        "status",
        "confidence",
        "user_id",
        "created_at",
        "metadata",
    )
    return [[getattr(memory, name) for name in fields] for memory in memories]


def test_a_clean_sheet(imported):
    cafe, invoices, _ = imported(CLEAN)
    assert (cafe.content, cafe.tags, cafe.confidence) == (
        "The café closes at six, sharp.",
        ("hours", "food"),
        0.85,
    )
    assert (invoices.user_id, invoices.created_at.isoformat()) == ("zoe", "2026-04-02T00:00:00+00:00")


@pytest.mark.parametrize(
    "data", [UNTIDY.encode("cp1252"), UNTIDY.replace(";", "\t").replace("s\t f", "s; f").encode("utf-16")]
)
def test_an_untidy_sheet_gives_the_same_ledger(imported, data):
    assert essence(imported(data)) == essence(imported(CLEAN))


def test_a_workbook_gives_the_same_ledger(imported):
    header, *rows = csv.reader(CLEAN.splitlines())
    typed = [[None, *row[:5], float(row[5]), row[6], datetime.fromisoformat(row[7])] for row in rows]
    data = workbook([["Read me first"]], [["Our memories"], [], [None, *header], *typed])
    assert essence(imported(data)) == essence(imported(CLEAN))


def test_an_error_in_a_workbook_is_not_stored_as_text(imported):
    with pytest.raises(InvalidError, match="line 3: a cell holds the error #REF!"):
        imported(workbook([["text"], ["Sound"], ["#REF!"]]))


def test_a_formula_that_was_never_calculated_is_not_taken_for_a_blank(imported):
    with pytest.raises(InvalidError, match="line 3: a formula has no saved result"):
        imported(workbook([["text"], ["Sound"], ["=A2"]]))


def test_a_merged_cell_belongs_to_each_of_its_rows(imported):
    book, saved = Workbook(), BytesIO()
    for row in (["content", "user_id"], ["One", "ana"], ["Two"], ["Three"]):
        book.active.append(row)
    book.active.merge_cells("B2:B3")
    book.save(saved)
    assert [one.user_id for one in imported(saved.getvalue())] == ["ana", "ana", None]


def test_of_two_repeats_the_live_one_is_kept(imported):
    rows = '{"content": "Tea", "status": "archived"}\n{"content": "Tea", "status": "verified"}'
    assert [one.status for one in imported(rows)] == ["verified"]


def test_one_column_may_hold_commas(imported):
    assert [one.content for one in imported("Text\nTea, then cake\n")] == ["Tea, then cake"]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("3/14/2026", "2026-03-14T00:00:00"),
        ("14/3/26 17:05", "2026-03-14T17:05:00"),
        ("5/5/2026", "2026-05-05T00:00:00"),
        ("2026/04/02", "2026-04-02T00:00:00"),
        ("March 14th, 2026 5:05 pm", "2026-03-14T17:05:00"),
        ("14-Mar-26", "2026-03-14T00:00:00"),
        ("2026-03-14 17:05 UTC+2", "2026-03-14T15:05:00"),
        ("2026-03-14 17:05 GMT", "2026-03-14T17:05:00"),
        ("46095.5", "2026-03-14T12:00:00"),
        ("14 03 2026", "2026-03-14T00:00:00"),
        ("202603141030", "2026-03-14T10:30:00"),
        ("20260314", "2026-03-14T00:00:00"),
        ("1773446400", "2026-03-14T00:00:00"),
        ("1773446400000", "2026-03-14T00:00:00"),
    ],
)
def test_dates_as_people_type_them(imported, typed, expected):
    assert imported(f"content;created at\nOne;{typed}\n")[0].created_at.isoformat() == f"{expected}+00:00"


@pytest.mark.parametrize(
    "typed", ["March", "14 March", "Tuesday", "2026", "2026-03-14 9:00 CST", "31/31/2026"]
)
def test_part_of_a_date_is_refused(imported, typed):
    with pytest.raises(InvalidError, match="line 2: created_at"):
        imported(f"content;created at\nOne;{typed}\n")


def test_day_and_month_are_settled_by_the_column_or_an_option_and_never_guessed(imported):
    sheet = "content,created_at\nOne,03/04/2026\n"
    for unsettled in (sheet, f"{sheet}Two,13/04/2026\nThree,04/13/2026\n"):
        with pytest.raises(InvalidError, match=r"line 2: created_at: '03/04/2026' .* --date-order"):
            imported(unsettled)
    assert imported(f"{sheet}Two,13/04/2026\n")[0].created_at.month == 4
    assert imported(f"{sheet}Two,04/13/2026\n")[0].created_at.month == 3
    assert imported(sheet, date_order="day-first")[0].created_at.month == 4
    assert imported(sheet, date_order="month-first")[0].created_at.month == 3


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('content,subject\nOne,a\n"Two,b\nThree,c\n', "line 3: a quoted cell is not closed"),
        ("content,subject\nTea, then cake,food\n", "line 2: has more cells"),
        ("content,User ID,user_id\nOne,a,b\n", "two columns named 'user_id'"),
        ('content,subject\n"Two\nlines",a\n,b\n', "line 4: content"),
    ],
)
def test_a_broken_table_names_the_line(imported, text, cause):
    with pytest.raises(InvalidError, match=cause):
        imported(text)


def test_another_code_page_needs_its_name(imported):
    data = "content\nАнна живёт в Осло и пьёт чай.\n".encode("cp1251")
    with pytest.raises(InvalidError, match="--encoding"):
        imported(data)
    assert imported(data, encoding="cp1251")[0].content == "Анна живёт в Осло и пьёт чай."


def test_the_limits_are_refused_by_name(imported, monkeypatch):
    monkeypatch.setattr(xlsx, "MAX_UNPACKED_BYTES", 1024**2)
    with ZipFile(packed := BytesIO(), "w", ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 2 * 1024**2)
    with pytest.raises(InvalidError, match="unpacks to over 1 MB"):
        imported(packed.getvalue())
    monkeypatch.setattr(parsed_files, "MAX_ROWS", 2)
    with pytest.raises(InvalidError, match="over 2 rows"):
        imported(CLEAN)
    monkeypatch.setattr(sources, "MAX_FILE_BYTES", 1024**2)
    with pytest.raises(InvalidError, match="is over 1 MB"):
        imported(b" " * 2 * 1024**2)
