"""Lets imports that were made before be kept in step, and be undone whole."""

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import F, Value
from django.db.models.functions import Cast, Concat, Right

_LOST_TO = "Conflict settled in favour of "


def name_sources(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    number = Cast(F("pk"), models.CharField())
    source = Concat(
        Right("name", 200), Value(" (import "), number, Value(")"), output_field=models.CharField()
    )
    apps.get_model("memory", "Import").objects.using(schema_editor.connection.alias).update(source=source)


def note_lost_conflicts(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Until now, only a memory's history said that it lost a conflict to an imported one."""
    alias, displacement = schema_editor.connection.alias, apps.get_model("memory", "Displacement")
    memories = apps.get_model("memory", "Memory").objects.using(alias)
    for memory in memories.filter(status="archived", revisions__reason__startswith=_LOST_TO).distinct():
        history = list(memory.revisions.order_by("-pk"))
        live = next((place for place, one in enumerate(history) if one.snapshot["status"] != "archived"), 0)
        if live and history[live - 1].reason.startswith(_LOST_TO):
            winner_id = history[live - 1].reason.removeprefix(_LOST_TO).removesuffix(".")
            winner = (
                memories.filter(ledger=memory.ledger_id, public_id=winner_id)
                .exclude(imported_in=None)
                .first()
            )
            if winner:
                status = history[live].snapshot["status"]
                displacement.objects.using(alias).create(
                    batch_id=winner.imported_in_id, memory=memory, status=status, winner=winner
                )


class Migration(migrations.Migration):
    dependencies = [("memory", "0008_import_sources")]

    operations = [
        migrations.RunPython(name_sources, migrations.RunPython.noop),
        migrations.RunPython(note_lost_conflicts, migrations.RunPython.noop),
    ]
