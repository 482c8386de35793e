"""Each format has one importer. A file's format is detected from its content, never from its name."""

import re
from collections.abc import Sequence

from memory.errors import InvalidError
from memory.transfer.importing.formats import delimited, json_files, markdown, workbook
from memory.transfer.importing.formats.table import header_score
from memory.transfer.importing.parsed_files import ParsedFiles
from memory.transfer.importing.sources import ImportFile

_JSON = re.compile(r"\s*(?:\{|\[\s*(?:[\[{\]]|$))")
# A code fence around text copied from a chat. The first line break is kept so that line numbers stay right.
_FENCED = re.compile(r"```\w*([\r\n](?:(?!```).)*)```\s*", re.DOTALL)
_UNDERLINED = re.compile(r"[^\r\n]*[\r\n]+[=-]{2,}\s")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def read_files(sources: Sequence[ImportFile], encoding: str | None) -> ParsedFiles:
    parsed, formats = ParsedFiles(), []
    for source in sources:
        parsed.within = source.name if len(sources) > 1 else ""
        formats.append(_read(parsed, source, sources, encoding))
    parsed.format = ", ".join(dict.fromkeys(formats))
    return parsed


def _read(
    parsed: ParsedFiles, source: ImportFile, sources: Sequence[ImportFile], encoding: str | None
) -> str:
    if source.data.startswith(b"PK\x03\x04"):
        return workbook.read(parsed, source)
    if source.data.startswith(_OLD_OFFICE):
        raise InvalidError(
            f"{source.name} is an old or password-protected Office file. Save it as xlsx or CSV."
        )
    text, read_as = source.text(encoding)
    if read_as == "cp1252" and not encoding:
        parsed.notes.append(
            f"{source.name} is not UTF-8, and was read as Windows-1252. If that is wrong, give --encoding."
        )
    if fenced := _FENCED.fullmatch(text):
        text = fenced[1]
    if _JSON.match(text):
        return json_files.read(parsed, text, source.name)
    table = delimited.find_table(text)
    if table and not _is_rather_markdown(text, table):
        return delimited.read(parsed, text, table)
    if markdown.looks_like(text) or len(sources) > 1:
        return markdown.read(parsed, text, source.name, [other.name for other in sources])
    if not text.strip():
        raise InvalidError(f"{source.name} is empty.")
    raise InvalidError(
        f"{source.name} is not JSON or Markdown, nor a table with a column named content, memory or text."
    )


def _is_rather_markdown(text: str, table: delimited.Table) -> bool:
    """Text can look like both: notes may have "memory" between commas, and cells may hold bullets."""
    if not markdown.looks_like(text):
        return False
    if text.lstrip().startswith("---") or table.delimiter == "|" or markdown.looks_like(table.header[0]):
        return True
    opens_the_file = table.position == 0 and header_score(table.header[:1]) and not _UNDERLINED.match(text)
    return not (opens_the_file or header_score(table.header) > 1)
