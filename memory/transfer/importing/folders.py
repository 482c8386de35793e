"""Finds the notes in a folder or a zip file. What is not read is named, so that the summary can list it."""

import os
import zlib
from collections.abc import Callable, Iterator, Mapping
from io import BytesIO
from pathlib import Path, PurePosixPath
from zipfile import BadZipFile, ZipFile

from memory.errors import InvalidError
from memory.transfer.importing import sources
from memory.transfer.importing.sources import ImportFile, printable

NOTE_SUFFIXES = (".md", ".mdc", ".markdown", ".txt", ".cursorrules")
MAX_UNPACKED_BYTES = 500 * 1024**2
# The name of the memories in the zip files that Claude and OpenMemory export.
_EXPORTED_MEMORIES = "memories.json"
# Agents keep their rules in these. Other hidden folders hold settings, history or deleted notes.
_AGENTS_FOLDERS = {".claude", ".clinerules", ".cursor", ".github", ".windsurf"}
_TOOLS_FOLDERS = {"node_modules", "__MACOSX", "__pycache__"}


def suffix_of(name: str) -> str:
    return "." + name.rpartition(".")[2].lower()


def read_sources(path: Path) -> list[ImportFile]:
    """One file, or the notes of a folder."""
    try:
        if not path.is_dir():
            _check_size(str(path), path.stat().st_size, sources.MAX_FILE_BYTES)
            return [ImportFile(printable(path.name), path.read_bytes())]
        sizes = {
            file.relative_to(path).as_posix(): file.stat().st_size if file.is_file() else 0
            for file in _walk(path)
        }
        return _notes_among(str(path), sizes, lambda name: (path / name).read_bytes(), sources.MAX_FILE_BYTES)
    except OSError as error:
        raise InvalidError(f"Cannot read {error.filename or path}: {error.strerror}.") from None


def unpacked(file: ImportFile) -> list[ImportFile]:
    """The notes in a zip file. Any other file is returned itself, as is a workbook."""
    if not file.is_zip:
        return [file]
    try:
        archive = ZipFile(BytesIO(file.data))
        members = {one.filename.replace("\\", "/"): one for one in archive.infolist() if not one.is_dir()}
        if any(name.startswith("xl/") or name == "[Content_Types].xml" for name in members):
            return [file]
        # A zipped folder must read like the folder itself.
        tops = {name.partition("/")[0] + "/" for name in members} - {"__MACOSX/"}
        top = tops.pop() if len(tops) == 1 else ""
        members = {name.removeprefix(top): member for name, member in members.items()}
        sizes = {name: member.file_size for name, member in members.items()}
        return _notes_among(file.name, sizes, lambda name: archive.read(members[name]), MAX_UNPACKED_BYTES)
    except (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        if isinstance(error, InvalidError):
            raise
        raise InvalidError(
            f"{file.name} is not a readable xlsx workbook or zip file. It may be damaged or have a password."
        ) from None


def _walk(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise error

    for parent, folders, files in os.walk(folder, onerror=refuse):
        passed_over = [name for name in folders if _is_passed_over(name) or Path(parent, name).is_symlink()]
        folders[:] = set(folders) - set(passed_over)
        yield from (Path(parent, name) for name in files + passed_over)


def _notes_among(
    whole: str, sizes: Mapping[str, int], read: Callable[[str], bytes], limit: int
) -> list[ImportFile]:
    found = dict(map(_as_listed, sorted(sizes)))
    notes = [name for name, cause in found.items() if not cause]
    if not notes:
        raise InvalidError(
            f"{whole} holds no notes ({', '.join(NOTE_SUFFIXES)}). For another format, give the file itself."
        )
    _check_size(whole, sum(sizes[name] for name in notes), limit)
    return [
        ImportFile(printable(name), read(name) if not cause and sizes[name] else b"", cause)
        for name, cause in found.items()
    ]


def _as_listed(name: str) -> tuple[str, str]:
    """The file, or the folder that stands for it, and why it is not read, if it is not."""
    parts = PurePosixPath(name).parts
    for depth, part in enumerate(parts, start=1):
        if _is_passed_over(part):
            return "/".join(parts[:depth]), "is hidden, or belongs to a tool"
    is_read = suffix_of(name) in NOTE_SUFFIXES or name == _EXPORTED_MEMORIES
    return name, "" if is_read else "is not a Markdown or text file"


def _is_passed_over(name: str) -> bool:
    return name in _TOOLS_FOLDERS or (name.startswith(".") and name not in {*_AGENTS_FOLDERS, ".cursorrules"})


def _check_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise InvalidError(f"{name} is over {limit // 1024**2} MB. Split it, and import each part.")
