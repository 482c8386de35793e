"""The files of an import, as bytes and as text."""

import codecs
import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from charset_normalizer import from_bytes
from pydantic import AfterValidator

from memory.errors import InvalidError
from memory.transfer.importing.dates import DateOrder
from memory.validation import Input

MAX_FILE_BYTES = 1024**3
MARKDOWN_SUFFIXES = {".md", ".markdown"}
# Only the encodings that spreadsheets and editors write are tried, since guessing among all of them is
# unreliable for a short file.
# The first that fits is used, because charset-normalizer often ranks Windows-1252 above valid UTF-8.
_EXPECTED = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252", "utf_16_le"]
# How garbled a decoding may look to charset-normalizer. Its default, 0.2, rejects UTF-8 with a few symbols,
# and 1 accepts Cyrillic as Windows-1252.
_MAX_MESS = 0.5


def _known_encoding(name: str) -> str:
    try:
        b"a".decode(name, "ignore")
    except LookupError:
        raise ValueError(f"{name!r} is not the name of an encoding, such as cp1251 or shift_jis") from None
    return codecs.lookup(name).name


class ImportOptions(Input):
    """The user's choices for a file that is ambiguous or has bad rows."""

    encoding: Annotated[str, AfterValidator(_known_encoding)] | None = None
    date_order: DateOrder | None = None
    skip_bad_rows: bool = False


@dataclass(frozen=True)
class ImportFile:
    name: str
    data: bytes

    def text(self, encoding: str | None) -> tuple[str, str]:
        """The text, and the encoding that it was read in."""
        if encoding:
            try:
                return self.data.decode(encoding).removeprefix("\ufeff"), encoding
            except UnicodeError:
                raise InvalidError(f"{self.name} is not valid {encoding}. Check --encoding.") from None
        fitting = from_bytes(
            self.data, threshold=_MAX_MESS, cp_isolation=_EXPECTED, preemptive_behaviour=False
        )
        if match := min(fitting, key=lambda one: _EXPECTED.index(one.encoding), default=None):
            return str(match).removeprefix("\ufeff"), match.encoding
        raise InvalidError(
            f"{self.name} is not text in UTF-8, UTF-16 or Windows-1252. Name its encoding with --encoding."
        )


def read_sources(path: Path) -> list[ImportFile]:
    """One file, or the Markdown files of a folder."""
    try:
        files = {path: path.name} if not path.is_dir() else _markdown_in(path)
        if sum(file.stat().st_size for file in files) > MAX_FILE_BYTES:
            raise InvalidError(
                f"{path} is over {MAX_FILE_BYTES // 1024**2} MB. Split it, and import each part."
            )
        return [ImportFile(printable(name), file.read_bytes()) for file, name in files.items()]
    except OSError as error:
        raise InvalidError(f"Cannot read {error.filename or path}: {error.strerror}.") from None


def digest_of(sources: list[ImportFile]) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(source.data).digest() for source in sources)).hexdigest()


def printable(name: str) -> str:
    return "".join(character if character.isprintable() else "?" for character in name)[-256:]


def _markdown_in(folder: Path) -> dict[Path, str]:
    names = {file: file.relative_to(folder).as_posix() for file in sorted(folder.rglob("*"))}
    found = {
        file: name
        for file, name in names.items()
        if file.suffix.lower() in MARKDOWN_SUFFIXES and "/." not in f"/{name}" and file.is_file()
    }
    if not found:
        raise InvalidError(f"{folder} holds no Markdown files. To import another format, name the file.")
    return found
