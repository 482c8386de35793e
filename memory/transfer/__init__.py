"""Bringing memories in from files, and taking them away.

`__all__` is the public surface. The other names are for the project's own packages, and may change.
"""

from memory.curation import undo_import
from memory.transfer.backups import back_up, restore
from memory.transfer.exporting import FORMATS, export_memories
from memory.transfer.importing.accounting import Change
from memory.transfer.importing.folders import read_sources
from memory.transfer.importing.formats.jsonl import numbered_lines, parse_object
from memory.transfer.importing.options import (
    DAY_FIRST,
    IGNORE,
    LABELLED,
    METADATA,
    MONTH_FIRST,
    ROW_NUMBER,
    ImportOptions,
)
from memory.transfer.importing.pipeline import check_files, import_memories
from memory.transfer.importing.sources import ImportFile, printable
from memory.transfer.importing.summary import PROBLEMS_SHOWN, ImportSummary, RejectedRowsError, listed
from memory.transfer.jobs import stage_upload, start_import

__all__ = ["ImportSummary", "export_memories", "import_memories", "undo_import"]
