"""Read, plan, and only then store. The command and the dashboard both come through here."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path

from django.utils import timezone
from tqdm import tqdm

from memory.curation import check_ledger_name, create_ledger, find_ledger
from memory.errors import InvalidError
from memory.models import ImportState, Ledger, sources_of
from memory.transfer.importing.accounting import merged_and_skipped, removals, replacements
from memory.transfer.importing.dates import date_orders
from memory.transfer.importing.disagreements import preview_conflicts
from memory.transfer.importing.folders import read_sources
from memory.transfer.importing.formats import read_files
from memory.transfer.importing.options import FLAGS, Controls, ImportOptions
from memory.transfer.importing.parsed_files import ParsedFiles, Problem
from memory.transfer.importing.planning import Plan, make_plan
from memory.transfer.importing.repeats import Stored
from memory.transfer.importing.rows import Row, read_row
from memory.transfer.importing.sample import sample_of
from memory.transfer.importing.sources import ImportFile, digest_of, printable
from memory.transfer.importing.storing import UNFINISHED, store_plan
from memory.transfer.importing.summary import ImportSummary, RejectedRowsError
from memory.transfer.importing.syncing import add_changes, brought_by, freed_of_used_ids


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
    columns: Mapping[str, str] | None = None,
    sync: bool = False,
    source: str | None = None,
) -> ImportSummary:
    """Import a file or folder, creating the ledger if need be. Without `embed`, the next recall embeds.

    With `sync`, what `source` brought before is superseded or archived to match. By default the source is
    the full path.
    """
    check_ledger_name(ledger_name)
    sources, ledger = read_sources(Path(path)), find_ledger(ledger_name)
    name, source = (
        printable(Path(path).absolute().name),
        printable(source or str(Path(path).resolve())).strip(),
    )
    chosen = {"encoding": encoding, "date_order": date_order, "skip_bad_rows": skip_bad_rows}
    options = ImportOptions.parse(chosen | {"columns": dict(columns or {}), "sync": source if sync else None})
    checked = check_files(sources, ledger, options, now)
    summary = checked.previewed(ledger) if dry_run else checked.summary
    if summary.rejected and not skip_bad_rows:
        raise RejectedRowsError(name, summary)
    if dry_run:
        return summary

    ledger = create_ledger(ledger_name, exist_ok=True)
    digest = attempt_digest(ledger, sources, options)
    is_unfinished = ledger.imports.filter(digest=digest, state__in=UNFINISHED).exists()
    if not (summary.new or summary.archived or is_unfinished):
        return summary
    batch = ledger.imports.create(
        name=name, source=source, digest=digest, actor=by, state=ImportState.IMPORTING
    )
    with tqdm(desc="Importing", total=summary.new, unit=" rows", delay=2, mininterval=1) as bar:
        return store_plan(batch, checked.plan, summary, embed=embed, on_stored=bar.update)


def attempt_digest(ledger: Ledger, sources: list[ImportFile], options: ImportOptions) -> str:
    """Attempts that share it are one import. A sync that returns to an earlier text gets a new one."""
    finished = ledger.imports.filter(source=options.sync or "", state=ImportState.FINISHED)
    last_sync = finished.values_list("pk", flat=True).first() if options.sync else None
    return digest_of(sources, options.columns, options.sync, last_sync)


def check_files(
    sources: list[ImportFile],
    ledger: Ledger | None,
    options: ImportOptions,
    now: datetime | None = None,
    controls: Controls = FLAGS,
) -> Checked:
    parsed, now = read_files(sources, options, controls), now or timezone.now()
    brought, stored = brought_by(ledger, options.sync), Stored()
    stored.add_states(brought.states)
    stored.displaced = brought.displaced
    plan = make_plan(ledger, freed_of_used_ids(_validated(parsed, now), brought), stored)
    rejected = tuple(sorted(parsed.rejected + plan.rejected))
    if brought.states:
        # A row that cannot be read is not gone.
        add_changes(plan, brought, may_archive=not rejected)

    merged, skipped = merged_and_skipped(plan)
    notes = [*parsed.notes, *_remarks_on_rows(parsed, plan, now)]
    if options.sync and not brought.states:
        notes += _remarks_on_a_new_source(ledger, options.sync, controls)
    elif options.sync and rejected:
        notes.append("Nothing is archived while rows are rejected, since those may be what seems to be gone.")
    summary = ImportSummary(
        new=len(plan.new),
        duplicates=len(plan.rows) - len(plan.new),
        personal=sum(bool(row.memory.user_id) for row, _ in plan.rows),
        other_fields=tuple(sorted({name for row, _ in plan.rows for name in row.other_fields})),
        format=parsed.format,
        rejected=rejected,
        notes=tuple(notes),
        merged=merged,
        skipped=skipped,
        left_out=tuple(sorted(set(parsed.left_out))),
        columns=tuple(parsed.columns.values()),
        replaced=tuple(replacements(plan)),
        archived=tuple(removals(plan)),
    )
    return Checked(plan, summary)


def _validated(parsed: ParsedFiles, now: datetime) -> list[Row]:
    orders, rows = date_orders(parsed.rows, parsed.options.date_order, parsed.controls), []
    # Raw rows are removed as they are converted, so that a large file is not held in memory twice.
    parsed.rows.reverse()
    while parsed.rows:
        raw = parsed.rows.pop()
        try:
            rows.append(read_row(raw, orders, now))
        except InvalidError as error:
            parsed.rejected.append(Problem(raw.place, str(error)))
    return rows


def _remarks_on_rows(parsed: ParsedFiles, plan: Plan, now: datetime) -> Iterator[str]:
    if not (plan.rows or parsed.rejected or plan.rejected):
        yield f"It was read as {parsed.format}, and holds no memories."
    if ahead := [row for row, _ in plan.rows if (row.memory.created_at or now) > now + timedelta(days=1)]:
        yield f"Rows created in the future: {len(ahead)}, the first at {ahead[0].place}. Check their years."
    if plan.dangling_links:
        yield f"Links to memories that are not here, which were left out: {plan.dangling_links}."


def _remarks_on_a_new_source(ledger: Ledger | None, source: str, controls: Controls) -> Iterator[str]:
    if others := [one for one in sources_of(ledger) if one != source] if ledger else []:
        yield (
            f"No memory has come from {source!r} before, so none is replaced or archived. If they were "
            f"imported under another name, give it in {controls.source}: {', '.join(map(repr, others[:10]))}."
        )
