"""One row for each window, which is what pgvector can index. Vectors are derived, so they are made again."""

from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from memory.models.embeddings import VectorField


def on_postgresql(sql: str) -> migrations.RunPython:
    def run(apps: object, schema_editor: BaseDatabaseSchemaEditor) -> None:
        if schema_editor.connection.vendor == "postgresql":
            schema_editor.execute(sql)

    return migrations.RunPython(run, migrations.RunPython.noop)


class Migration(migrations.Migration):
    dependencies = [("memory", "0003_agents")]

    operations = [
        on_postgresql("CREATE EXTENSION IF NOT EXISTS vector"),
        migrations.DeleteModel("Embedding"),
        migrations.CreateModel(
            name="Embedding",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("window", models.PositiveSmallIntegerField()),
                ("digest", models.CharField(max_length=32)),
                ("vector", VectorField()),
                (
                    "memory",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=models.CASCADE,
                        related_name="embeddings",
                        to="memory.memory",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("memory", "window"), name="one_vector_per_window")
                ]
            },
        ),
        on_postgresql("CREATE INDEX closest_windows ON memory_embedding USING hnsw (vector halfvec_ip_ops)"),
    ]
