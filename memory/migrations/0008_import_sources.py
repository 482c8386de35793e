import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0007_inferred_pairs"),
    ]

    operations = [
        migrations.AddField(
            model_name="import",
            name="source",
            field=models.CharField(blank=True, max_length=256),
        ),
        migrations.AddField(
            model_name="upload",
            name="details",
            field=models.JSONField(default=dict),
        ),
        migrations.CreateModel(
            name="Displacement",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("status", models.CharField(max_length=16)),
                (
                    "batch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="displacements",
                        to="memory.import",
                    ),
                ),
                (
                    "memory",
                    models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, to="memory.memory"),
                ),
                (
                    "winner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="memory.memory",
                    ),
                ),
            ],
        ),
    ]
