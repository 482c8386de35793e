"""The files of an import, as bytes and as text."""

import hashlib
import json
from dataclasses import dataclass

from charset_normalizer import from_bytes

from memory.errors import InvalidError
from memory.transfer.importing.options import FLAGS, Controls

MAX_FILE_BYTES = 1024**3
# Only the encodings that spreadsheets and editors write are tried, since guessing among all of them is
# unreliable for a short file.
# The first that fits is used, because charset-normalizer often ranks Windows-1252 above valid UTF-8.
_EXPECTED = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252", "utf_16_le"]
# How garbled a decoding may look to charset-normalizer. Its default, 0.2, rejects UTF-8 with a few symbols,
# and 1 accepts Cyrillic as Windows-1252.
_MAX_MESS = 0.5


@dataclass(frozen=True)
class ImportFile:
    name: str
    data: bytes
    # Why a file of a folder is not read.
    left_out: str = ""

    @property
    def is_zip(self) -> bool:
        return self.data.startswith(b"PK\x03\x04")

    def text(self, encoding: str | None, controls: Controls = FLAGS) -> tuple[str, str]:
        """The text, and the encoding that it was read in."""
        if encoding:
            try:
                return self.data.decode(encoding).removeprefix("\ufeff"), encoding
            except UnicodeError:
                raise InvalidError(
                    f"{self.name} is not valid {encoding}. Check {controls.encoding}."
                ) from None
        fitting = from_bytes(
            self.data, threshold=_MAX_MESS, cp_isolation=_EXPECTED, preemptive_behaviour=False
        )
        if match := min(fitting, key=lambda one: _EXPECTED.index(one.encoding), default=None):
            return str(match).removeprefix("\ufeff"), match.encoding
        raise InvalidError(
            f"{self.name} is not text in UTF-8, UTF-16 or Windows-1252. Set {controls.encoding}."
        )


def digest_of(sources: list[ImportFile], *choices: object) -> str:
    """Of the files that are read, and of any choices that would give them other memories."""
    files = [(one.name, hashlib.sha256(one.data).hexdigest()) for one in sources if not one.left_out]
    return hashlib.sha256(json.dumps([files, choices], sort_keys=True).encode()).hexdigest()


def printable(name: str) -> str:
    return "".join(character if character.isprintable() else "?" for character in name)[-256:]
