"""The user's choices for a file that is ambiguous or has bad rows."""

import codecs
from dataclasses import dataclass
from typing import Annotated, Literal, get_args

from pydantic import AfterValidator

from memory.transfer.field_names import canonical_name, letters_of
from memory.validation import Input, Name

DateOrder = Literal["day-first", "month-first"]
DAY_FIRST, MONTH_FIRST = get_args(DateOrder)
# Besides a field of the ledger, a column can be read as one of these.
LABELLED, ROW_NUMBER, METADATA, IGNORE = "labelled", "number", "metadata", "ignore"


@dataclass(frozen=True)
class Controls:
    """What a message calls each option, which depends on where the user meets it."""

    encoding: str
    date_order: str
    source: str


FLAGS = Controls("--encoding", f"--date-order to {DAY_FIRST} or {MONTH_FIRST}", "--source")
PAGE_CONTROLS = Controls("“Encoding”", "“Date order”", "“Keep in step with”")


def _known_encoding(name: str) -> str:
    try:
        b"a".decode(name, "ignore")
    except LookupError:
        raise ValueError(f"{name!r} is not the name of an encoding, such as cp1251 or shift_jis") from None
    return codecs.lookup(name).name


def _known_role(written: str) -> str:
    if letters_of(written) in (LABELLED, ROW_NUMBER, IGNORE):
        return letters_of(written)
    if role := canonical_name(written):
        return role
    raise ValueError(f"{written!r} should be a field such as content, subject or user_id, or else {IGNORE}")


class ImportOptions(Input):
    encoding: Annotated[str, AfterValidator(_known_encoding)] | None = None
    date_order: DateOrder | None = None
    skip_bad_rows: bool = False
    # By a column's name, what it is read as.
    columns: dict[str, Annotated[str, AfterValidator(_known_role)]] = {}
    # The source whose earlier imports this one brings up to date.
    sync: Name | None = None

    def role_of(self, column: str) -> str | None:
        chosen = {name.casefold(): role for name, role in self.columns.items()}
        return self.columns.get(column) or chosen.get(column.casefold())
