"""Each format has one importer. A file's content decides its format, and its name only settles a doubt."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from memory.errors import InvalidError
from memory.transfer.importing.folders import NOTE_SUFFIXES, suffix_of, unpacked
from memory.transfer.importing.formats import delimited, json_files, markdown, workbook
from memory.transfer.importing.formats.columns import is_known
from memory.transfer.importing.formats.headers import header_score
from memory.transfer.importing.options import Controls, ImportOptions
from memory.transfer.importing.parsed_files import ParsedFiles, TooManyRowsError
from memory.transfer.importing.sources import ImportFile

_JSON = re.compile(r"\s*(?:\{|\[\s*(?:[{\]\"]|\[(?!\w)|$))")
# A code fence around text copied from a chat. The first line break is kept so that line numbers stay right.
_FENCED = re.compile(r"```\w*([\r\n](?:(?!```).)*)```\s*", re.DOTALL)
_UNDERLINED = re.compile(r"[^\r\n]*[\r\n]+[=-]{2,}\s")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_TABLE_SUFFIXES = {".csv", ".tsv"}


def read_files(sources: Sequence[ImportFile], options: ImportOptions, controls: Controls) -> ParsedFiles:
    files = [file for source in sources for file in unpacked(source)]
    parsed, formats = ParsedFiles(options, controls), []
    names = {PurePosixPath(file.name).name for file in files}
    for file in files:
        parsed.file, parsed.within = file.name, file.name if len(files) > 1 else ""
        if file.left_out:
            parsed.leave_out(parsed.at(0), file.left_out)
            continue
        try:
            formats.append(_read(parsed, file, names))
        except InvalidError as error:
            if len(files) == 1 or isinstance(error, TooManyRowsError):
                raise
            parsed.reject(parsed.at(0), error)
    parsed.format = ", ".join(dict.fromkeys(formats))
    _check_chosen_columns(parsed)
    return parsed


def _read(parsed: ParsedFiles, file: ImportFile, names: set[str]) -> str:
    if file.is_zip:
        return workbook.read(parsed, file)
    if file.data.startswith(_OLD_OFFICE):
        raise InvalidError(
            f"{file.name} is an old or password-protected Office file. Save it as xlsx or CSV."
        )
    text, suffix = _text_of(parsed, file), suffix_of(file.name)
    if not text.strip():
        if not parsed.within:
            raise InvalidError(f"{file.name} is empty.")
        parsed.leave_out(parsed.at(0), "is empty")
        return markdown.NAME
    if _JSON.match(text) and (suffix not in NOTE_SUFFIXES or json_files.holds_memories(parsed, text)):
        return json_files.read(parsed, text, file.name)
    table = delimited.find_table(text)
    if _is_a_table(text, table, suffix):
        return delimited.read(parsed, text, table)
    if suffix in NOTE_SUFFIXES or markdown.looks_like(text):
        return markdown.read(parsed, text, markdown.Origin(file.name, names))
    raise InvalidError(
        f"{file.name} is text, but not JSON, Markdown or a table. To read it as notes, end its name in .txt."
    )


def _text_of(parsed: ParsedFiles, file: ImportFile) -> str:
    text, read_as = file.text(parsed.options.encoding, parsed.controls)
    if read_as == "cp1252" and not parsed.options.encoding:
        parsed.notes.append(
            f"{file.name} is not UTF-8, and was read as Windows-1252. "
            f"If that is wrong, set {parsed.controls.encoding}."
        )
    return fenced[1] if (fenced := _FENCED.fullmatch(text)) else text


def _is_a_table(text: str, table: delimited.Table, suffix: str) -> bool:
    """Text can look like both: notes may have "memory" between commas, and cells may hold bullets."""
    if suffix in _TABLE_SUFFIXES:
        return True
    score, opening = header_score(table.header), "".join(table.header[:1])
    if markdown.looks_like(text):
        if text.lstrip().startswith("---") or table.delimiter == "|" or markdown.looks_like(opening):
            return False
        return score > 1 or bool(
            table.opens_the_file and header_score([opening]) and not _UNDERLINED.match(text)
        )
    if suffix in NOTE_SUFFIXES:
        names_its_columns = table.is_regular and any(map(is_known, table.header))
        return score > 1 or (table.opens_the_file and (names_its_columns or opening.lower() == "content"))
    return bool(score) or (table.is_regular and bool(table.header))


def _check_chosen_columns(parsed: ParsedFiles) -> None:
    present = {name.casefold() for name in parsed.columns}
    if missing := [name for name in parsed.options.columns if name.casefold() not in present]:
        found = ", ".join(map(repr, parsed.columns)) or "none, since it is not a table"
        raise InvalidError(f"The file has no column named {missing[0]!r}. Its columns are: {found}.")
