import re

from django.db import IntegrityError, transaction

from memory.curation.forgetting import delete_memories
from memory.curation.journal import writing
from memory.db import erase_deleted_rows
from memory.errors import IdTakenError, InvalidError, NotFoundError
from memory.models import Ledger, chunked
from memory.retrieval import RecallSettings, settings_of

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}")


def check_ledger_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise InvalidError(
            f"{name!r} should be 1 to 64 letters, digits, '-' or '_', starting with a letter or digit.",
            field="name",
        )


def find_ledger(name: str) -> Ledger | None:
    return Ledger.objects.filter(name=name).first() if _NAME.fullmatch(name) else None


def get_ledger(name: str) -> Ledger:
    if ledger := find_ledger(name):
        return ledger
    raise NotFoundError(f"There is no ledger {name!r}.")


def create_ledger(name: str, *, exist_ok: bool = False) -> Ledger:
    check_ledger_name(name)
    ledger, created = Ledger.objects.get_or_create(name=name)
    if not (created or exist_ok):
        raise IdTakenError(f"there is already a ledger {name!r}.", field="name")
    return ledger


def configure_ledger(ledger: Ledger, /, *, by: str = "python", **changes: object) -> RecallSettings:
    """Change recall settings. None puts one back to its default."""
    with writing(ledger):
        ledger.refresh_from_db()
        chosen = ledger.settings | changes
        before, settings = settings_of(ledger), RecallSettings.parse(chosen)
        kept = {name for name, value in chosen.items() if value is not None}
        ledger.settings = settings.model_dump(mode="json", include=kept)
        ledger.save(update_fields=["settings"])
        old = dict(before)
        if differences := {name: [old[name], value] for name, value in settings if value != old[name]}:
            ledger.settings_changes.create(actor=by, differences=differences)
    return settings


def rename_ledger(ledger: Ledger, name: str) -> None:
    """Its tokens go on working. Links to its pages, and commands that name it, need the new name."""
    check_ledger_name(name)
    try:
        with transaction.atomic():
            Ledger.objects.filter(pk=ledger.pk).update(name=name)
    except IntegrityError:
        raise IdTakenError(f"there is already a ledger {name!r}.", field="name") from None
    ledger.name = name


def delete_ledger(ledger: Ledger, *, confirm: str) -> None:
    """Delete it with all that it holds, as thoroughly as forgetting does. `confirm` must be its name."""
    if confirm != ledger.name:
        raise InvalidError(
            f"should be the ledger's name, {ledger.name}. Nothing was deleted.", field="confirm"
        )
    ledger.tokens.all().delete()
    # Short transactions let other ledgers' writers in. If this is interrupted, deleting again finishes it.
    for keys in chunked(list(ledger.recalls.values_list("pk", flat=True))):
        with writing(ledger, deleting=True):
            ledger.recalls.filter(pk__in=keys).delete()
    for chunk in ledger.memories.in_chunks():
        with writing(ledger, deleting=True):
            delete_memories(ledger, chunk)
    with writing(ledger, deleting=True):
        Ledger.objects.filter(pk=ledger.pk).delete()
        erase_deleted_rows()
