"""Gives each note of a document its subject, its evidence and the fields of the front matter."""

import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from memory.records import MemoryType, Status
from memory.transfer.importing.formats.markdown.blocks import Document, Kind, read_blocks
from memory.transfer.importing.formats.markdown.front_matter import Page, ledger_fields, read_pages
from memory.transfer.importing.formats.markdown.notes import Note, write_notes
from memory.transfer.importing.formats.markdown.outline import MAX_SUBJECT, subject_of
from memory.transfer.importing.formats.table import read_table
from memory.transfer.importing.parsed_files import ParsedFiles, Place

NAME = "Markdown"
# A note that has a name, a type or an id stays one memory, if it is only prose and at most this long.
WHOLE_NOTE = 1200
_STRUCTURE = re.compile(r"^[ \t]*(?:(?:#{1,6}|[-*+]|\d+[.)])[ \t\xa0]|\|[ :]*---)", re.MULTILINE)
# Text pasted from a web page may have a no-break space after a heading's or bullet's marker.
_PASTED_MARKER = re.compile(r"^([ \t]*(?:#+|[-*+]|\d+[.)]))\xa0", re.MULTILINE)
_ROUND_BULLET = re.compile(r"^([ \t]*)[•◦▪][ \t\xa0]", re.MULTILINE)
_DAILY_NOTE = re.compile(r"\d{4}-\d\d-\d\d")
_NO_LONGER_HOLDS = re.compile(
    r"[*_ ]*(?:supers[ei]ded|superceded|deprecated|rejected|obsolete)\b", re.IGNORECASE
)


@dataclass(frozen=True)
class Origin:
    """Where a text came from."""

    file: str
    # The names of the files that are imported with it.
    neighbours: set[str] = field(default_factory=set)
    # For Markdown within a JSON file: its place there, and what the tool calls it.
    place: Place | None = None
    title: str = ""
    metadata: dict[str, Any] = field(default_factory=dict)


def looks_like(text: str) -> bool:
    return text.lstrip().startswith("---") or bool(_STRUCTURE.search(text.replace("\r", "\n")))


def read(parsed: ParsedFiles, text: str, origin: Origin) -> str:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    for page in read_pages(_ROUND_BULLET.sub(r"\1- ", _PASTED_MARKER.sub(r"\1 ", text))):
        if page.is_a_template:
            parsed.leave_out(parsed.at(0), "is a template: its front matter has a placeholder")
        else:
            _read_page(parsed, page, origin)
    return NAME


def _read_page(parsed: ParsedFiles, page: Page, origin: Origin) -> None:
    def at(line: int) -> Place:
        return origin.place or parsed.at(line)

    document = read_blocks(page.body, page.body_line)
    found = write_notes(document, origin.neighbours)
    for line, cause in sorted(set(found.left_out)):
        parsed.leave_out(at(line), cause)
    is_whole = _stays_whole(page, document) and not found.left_out
    notes = _as_one_note(page) if is_whole else found.notes
    if page.fields and not notes and not found.sheets:
        parsed.leave_out(at(page.line), "has only front matter, and no text")

    shared = _shared_fields(page, origin, of_one_memory=is_whole)
    if _no_longer_holds(page, notes):
        shared["status"] = Status.ARCHIVED
        parsed.notes.append(f"{origin.file} says that it no longer holds, so its memories are archived.")
    title = origin.title or page.text_of("subject") or page.text_of("title") or page.text_of("name")
    # A name that a tool or the front matter gives is better than the file's.
    file = "" if title or origin.place or (is_whole and "id" in page.fields) else origin.file
    for note in notes:
        subject = title[:MAX_SUBJECT] if is_whole and title else subject_of(file, title, note.sections)
        evidence = [
            *shared.get("evidence", []),
            {"kind": "file", "ref": f"{origin.file}:{at(note.line).line}"},
        ]
        own = {"content": note.content, "subject": subject, "evidence": evidence}
        own |= {"type": MemoryType.TASK} if note.is_task else {}
        parsed.add(at(note.line), shared | own, None if is_whole else f"{origin.file}\n{subject}")
    for sheet in found.sheets:
        first_new = len(parsed.rows)
        read_table(parsed, sheet.rows[0][1], sheet.rows[1:])
        for row in parsed.rows[first_new:]:
            evidence = [{"kind": "file", "ref": f"{origin.file}:{at(row.place.line).line}"}]
            inherited = {"subject": subject_of(file, title, sheet.sections), "evidence": evidence}
            row.fields = shared | inherited | row.fields


def _stays_whole(page: Page, document: Document) -> bool:
    if not page.fields.keys() & {"id", "name", "type"} and (
        document.blocks or "description" not in page.fields
    ):
        return False
    kinds = {block.kind for block in document.blocks}
    is_a_tools_memory = page.fields.keys() >= {"id", "type"} and Kind.HEADING not in kinds
    return len(page.body) <= WHOLE_NOTE and (kinds <= {Kind.PARAGRAPH} or is_a_tools_memory)


def _as_one_note(page: Page) -> list[Note]:
    if body := page.body.strip():
        blank_lines = page.body.count("\n", 0, len(page.body) - len(page.body.lstrip()))
        return [Note(page.body_line + blank_lines, body, ())]
    return [Note(page.line, description, ())] if (description := page.text_of("description")) else []


def _shared_fields(page: Page, origin: Origin, *, of_one_memory: bool) -> dict[str, Any]:
    fields = {name: value for name, value in page.fields.items() if name != "name" or not page.text_of(name)}
    if isinstance(metadata := fields.get("metadata"), dict) and "type" in metadata and "type" not in fields:
        fields["type"] = metadata.pop("type")
    if day := _DAILY_NOTE.fullmatch(PurePosixPath(origin.file).stem):
        fields.setdefault("created_at", day[0])
    shared = ledger_fields(fields, of_one_memory=of_one_memory)
    if isinstance(shared.get("evidence"), str):
        shared["evidence"] = [shared["evidence"]]
    return shared | {"metadata": shared["metadata"] | origin.metadata}


def _no_longer_holds(page: Page, notes: list[Note]) -> bool:
    """A decision record gives its status in the front matter, or as the only text under one such heading."""
    statuses = [
        note.content for note in notes if note.sections and note.sections[-1].title.lower() == "status"
    ]
    stated = page.text_of("status") or (statuses[0] if len(statuses) == 1 else "")
    return bool(_NO_LONGER_HOLDS.match(stated))
