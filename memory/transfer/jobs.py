"""The steps of an upload from the dashboard: check it, wait for the editor to confirm, and import it."""

from dataclasses import asdict
from typing import Any

from django.db import transaction
from django.db.models.functions import Length
from django.utils import timezone
from django_tasks import task

from memory.db import erase_deleted_rows, heartbeat
from memory.errors import InvalidError, LedgerError, without_error_messages
from memory.index import drop_indexes
from memory.models import Import, ImportState, Ledger, Upload
from memory.transfer.importing.options import PAGE_CONTROLS, ImportOptions
from memory.transfer.importing.pipeline import attempt_digest, check_files
from memory.transfer.importing.sources import ImportFile, digest_of, printable
from memory.transfer.importing.storing import PROBLEMS_KEPT, for_the_page, store_plan
from memory.transfer.importing.summary import ImportSummary

# An upload up to this size is handled within the request, which is quicker than waiting for the worker.
DONE_AT_ONCE_BYTES = 32 * 1024
SECONDS_BETWEEN_HEARTBEATS = 5


def stage_upload(ledger: Ledger, sources: list[ImportFile], options: ImportOptions, *, by: str) -> Import:
    name = sources[0].name if len(sources) == 1 else f"{len(sources)} files"
    with transaction.atomic():
        batch = ledger.imports.create(
            name=printable(name), digest=digest_of(sources), actor=by, state=ImportState.CHECKING
        )
        Upload.objects.bulk_create(Upload(batch=batch, name=one.name, data=one.data) for one in sources)
    start_import(batch, ImportState.CHECKING, options, by=by)
    return batch


def start_import(batch: Import, state: ImportState, options: ImportOptions, *, by: str) -> None:
    sizes = list(batch.uploads.values_list(Length("data"), flat=True))
    if not sizes:
        raise InvalidError("The upload is no longer kept. Upload it again.")
    # An upload has no path, and two with one name may be unrelated, so each is a source of its own.
    source = options.sync or f"{batch.name[-200:]} (import {batch.pk})"
    Import.objects.filter(pk=batch.pk).update(
        state=state,
        options=options.model_dump(),
        source=source,
        actor=by,
        error="",
        summary=None,
        heartbeat=timezone.now(),
    )
    if sum(sizes) <= DONE_AT_ONCE_BYTES:
        _perform(batch.pk)
    else:
        perform_import.enqueue(batch.pk)


@task()
@without_error_messages
def perform_import(import_id: int) -> None:
    try:
        with heartbeat(Import.objects.filter(pk=import_id), SECONDS_BETWEEN_HEARTBEATS):
            _perform(import_id)
    finally:
        # An idle worker does not refresh its indexes, so they would keep the text of forgotten memories.
        drop_indexes()


def _perform(import_id: int) -> None:
    batch = Import.objects.filter(pk=import_id).first()
    if batch is None or not batch.is_active:
        return
    this, options = Import.objects.filter(pk=import_id, state=batch.state), ImportOptions.parse(batch.options)
    this.update(heartbeat=timezone.now())
    try:
        sources = [ImportFile(upload.name, bytes(upload.data)) for upload in batch.uploads.all()]
        checked = check_files(sources, batch.ledger, options, controls=PAGE_CONTROLS)
        if batch.state == ImportState.CHECKING or (checked.summary.rejected and not options.skip_bad_rows):
            preview = checked.previewed(batch.ledger)
            batch.uploads.filter(pk__in=batch.uploads.values("pk")[:1]).update(
                sample=list(map(asdict, preview.sample)), details=_details_of(preview)
            )
            digest = batch.digest if batch.done else attempt_digest(batch.ledger, sources, options)
            this.update(state=ImportState.PREVIEWED, summary=for_the_page(preview), digest=digest)
        else:
            store_plan(batch, checked.plan, checked.summary)
            discard_uploads(batch)
    except Exception as error:
        known = isinstance(error, LedgerError)
        this.update(state=ImportState.FAILED, error=str(error) if known else type(error).__name__)
        if not known:
            raise


def _details_of(preview: ImportSummary) -> dict[str, Any]:
    listed: dict[str, Any] = {
        "columns": preview.columns,
        "replaced": preview.replaced,
        "archived": preview.archived,
    }
    return {name: list(map(asdict, items[:PROBLEMS_KEPT])) for name, items in listed.items()}


def discard_uploads(batch: Import) -> None:
    with transaction.atomic():
        Upload.objects.filter(batch__in=batch.attempts()).delete()
        erase_deleted_rows()
