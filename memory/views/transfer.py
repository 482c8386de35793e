"""Uploading, previewing, importing and undoing; and downloading an export."""

from itertools import chain

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect
from django.utils.http import content_disposition_header

from memory.curation import get_import, memories_of, undo_import
from memory.errors import InvalidError
from memory.models import Import, ImportState, Ledger, Role, sources_of
from memory.transfer import (
    ImportFile,
    ImportOptions,
    export_memories,
    printable,
    stage_upload,
    start_import,
)
from memory.views.import_form import ColumnsForm, OptionsForm
from memory.views.pages import BOTH, PageRequest, actor, ledger_page, show
from memory.views.staleness import require_as_seen

PAGE_SIZE = 20
_MEDIA_TYPES = {"jsonl": "application/jsonl", "csv": "text/csv"}
_NEXT_STATE = {"check": ImportState.CHECKING, "import": ImportState.IMPORTING}


@ledger_page(Role.EDITOR, BOTH)
def imports(request: PageRequest, ledger: Ledger) -> HttpResponse:
    if files := request.FILES.getlist("files"):
        sources = [ImportFile(printable(file.name or "upload"), file.read()) for file in files]
        return redirect(
            "import", ledger.name, stage_upload(ledger, sources, ImportOptions(), by=actor(request)).pk
        )
    unchosen = request.method == "POST"
    context = {
        "page": Paginator(ledger.imports.all(), PAGE_SIZE).get_page(request.GET.get("page")),
        "limit": settings.MAX_UPLOAD_BYTES,
        "unchosen": unchosen,
    }
    return show(request, "imports/list.html", context, status=422 if unchosen else 200)


@ledger_page(Role.EDITOR, BOTH)
def one_import(request: PageRequest, ledger: Ledger, import_id: int) -> HttpResponse:
    batch, action = get_import(ledger, import_id), request.POST.get("action", "")
    sample, details = batch.uploads.values_list("sample", "details").first() or (None, {})
    form = OptionsForm(request.POST or None, initial=batch.options, sources=sources_of(ledger))
    columns = ColumnsForm(request.POST or None, columns=details.get("columns", []))
    require_as_seen(request, "This import", batch.stage)
    if action == "undo":
        messages.success(
            request, f"Undone. Memories deleted: {undo_import(ledger, import_id, by=actor(request))}."
        )
        return redirect("imports", ledger.name)
    if action == "discard":
        _discard(batch)
        return redirect("imports", ledger.name)
    if action in _NEXT_STATE and form.is_valid() and columns.is_valid():
        if batch.is_active and not batch.is_stalled:
            return redirect("import", ledger.name, import_id)
        with form.catching_errors():
            previewed = ImportOptions.parse(batch.options)
            options = form.options(columns.roles() or previewed.columns)
            # The editor has not seen the effect of a choice that changed since the preview.
            if action == "import" and _differ(options, previewed, request):
                messages.info(request, "Nothing was imported yet: this is the preview with your changes.")
                action = "check"
            options = options if action == "check" else previewed
            skipping = {"skip_bad_rows": options.skip_bad_rows or "skip_bad_rows" in request.POST}
            start_import(batch, _NEXT_STATE[action], options.model_copy(update=skipping), by=actor(request))
            return redirect("import", ledger.name, import_id)
    added = memories_of(batch)
    context = {"batch": batch, "form": form, "columns": columns, "has_upload": sample is not None}
    context |= {"sample": sample, "details": details, "displaced": batch.displacements.count()}
    if not batch.is_active or batch.is_stalled:
        changed = added.filter(
            revisions__at__gt=batch.heartbeat, revisions__action__in=["edited", "verified"]
        )
        context |= {"added": added.count(), "changed": changed.distinct().count()}
    return show(request, "imports/detail.html", context, status=422 if form.errors else 200)


def _differ(chosen: ImportOptions, previewed: ImportOptions, request: PageRequest) -> bool:
    sent = [name for name in OptionsForm.base_fields if name in request.POST]
    return any(getattr(chosen, name) != getattr(previewed, name) for name in [*sent, "columns"])


def _discard(batch: Import) -> None:
    if batch.memories.exists() or batch.displacements.exists():
        raise InvalidError("This import has changed the ledger. Undo it instead.")
    batch.delete()


@ledger_page(Role.REVIEWER)
def export(request: PageRequest, ledger: Ledger) -> HttpResponseBase:
    format = request.GET.get("format", "jsonl")
    # Without a byte-order mark, Excel reads a CSV file in the system's code page instead of UTF-8.
    chunks = chain(
        ["\ufeff"] * (format == "csv"), export_memories(ledger, format, user_id=request.GET.get("user_id"))
    )
    disposition = content_disposition_header(as_attachment=True, filename=f"{ledger.name}.{format}")
    return StreamingHttpResponse(
        chunks,
        content_type=f"{_MEDIA_TYPES[format]}; charset=utf-8",
        headers={"Content-Disposition": disposition},
    )
