"""Read, plan, and only then store. The command and the dashboard both come through here."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path

from django.utils import timezone
from tqdm import tqdm

from memory.curation import check_ledger_name, create_ledger, find_ledger
from memory.errors import InvalidError
from memory.models import ImportState, Ledger
from memory.transfer.importing.dates import date_orders
from memory.transfer.importing.disagreements import preview_conflicts
from memory.transfer.importing.formats import read_files
from memory.transfer.importing.parsed_files import Problem
from memory.transfer.importing.planning import Plan, make_plan
from memory.transfer.importing.rows import read_row
from memory.transfer.importing.sample import sample_of
from memory.transfer.importing.sources import ImportFile, ImportOptions, digest_of, printable, read_sources
from memory.transfer.importing.storing import UNFINISHED, store_plan
from memory.transfer.importing.summary import ImportSummary, RejectedRowsError


@dataclass(frozen=True)
class Checked:
    plan: Plan
    summary: ImportSummary

    def previewed(self, ledger: Ledger | None) -> ImportSummary:
        conflicting = tuple(sorted(preview_conflicts(ledger, self.plan)))
        return replace(
            self.summary, conflicting=conflicting, sample=sample_of([row for row, _ in self.plan.rows])
        )


def import_memories(
    path: Path | str,
    ledger_name: str,
    *,
    dry_run: bool = False,
    skip_bad_rows: bool = False,
    encoding: str | None = None,
    date_order: str | None = None,
    embed: bool = True,
    by: str = "import",
    now: datetime | None = None,
) -> ImportSummary:
    """Import a file or folder, creating the ledger if need be. Without `embed`, the next recall embeds."""
    check_ledger_name(ledger_name)
    options = ImportOptions.parse(
        {"encoding": encoding, "date_order": date_order, "skip_bad_rows": skip_bad_rows}
    )
    sources, name, ledger = read_sources(Path(path)), printable(Path(path).name), find_ledger(ledger_name)
    checked = check_files(sources, ledger, options, now)
    summary = checked.previewed(ledger) if dry_run else checked.summary
    if summary.rejected and not skip_bad_rows:
        raise RejectedRowsError(name, summary)
    if dry_run:
        return summary

    ledger, digest = create_ledger(ledger_name, exist_ok=True), digest_of(sources)
    if not summary.new and not ledger.imports.filter(digest=digest, state__in=UNFINISHED).exists():
        return summary
    batch = ledger.imports.create(name=name, digest=digest, actor=by, state=ImportState.IMPORTING)
    with tqdm(desc="Importing", total=summary.new, unit=" rows", delay=2, mininterval=1) as bar:
        return store_plan(batch, checked.plan, summary, embed=embed, on_stored=bar.update)


def check_files(
    sources: list[ImportFile], ledger: Ledger | None, options: ImportOptions, now: datetime | None = None
) -> Checked:
    parsed, now = read_files(sources, options.encoding), now or timezone.now()
    orders, rows = date_orders(parsed.rows, options.date_order), []
    # Raw rows are removed as they are converted, so that a large file is not held in memory twice.
    parsed.rows.reverse()
    while parsed.rows:
        raw = parsed.rows.pop()
        try:
            rows.append(read_row(raw, orders, now))
        except InvalidError as error:
            parsed.rejected.append(Problem(raw.place, str(error)))
    if not rows and not parsed.rejected:
        parsed.notes.append(f"It was read as {parsed.format}, and holds no memories.")
    if ahead := [row for row in rows if (row.memory.created_at or now) > now + timedelta(days=1)]:
        parsed.notes.append(
            f"Rows created in the future: {len(ahead)}, the first at {ahead[0].place}. Check their years."
        )

    plan = make_plan(ledger, rows)
    if plan.dangling_links:
        parsed.notes.append(
            f"Links to memories that are not here, which were left out: {plan.dangling_links}."
        )
    summary = ImportSummary(
        new=len(plan.new),
        duplicates=len(plan.rows) - len(plan.new),
        personal=sum(bool(row.memory.user_id) for row, _ in plan.rows),
        other_fields=tuple(sorted({name for row, _ in plan.rows for name in row.other_fields})),
        format=parsed.format,
        rejected=tuple(sorted(parsed.rejected + plan.rejected)),
        notes=tuple(parsed.notes),
    )
    return Checked(plan, summary)
