from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0009_earlier_imports"),
    ]

    operations = [
        migrations.CreateModel(
            name="Submission",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("created_at", models.DateTimeField(auto_now_add=True, db_index=True)),
                ("finished", models.BooleanField(default=False)),
                ("location", models.TextField(blank=True)),
                ("messages", models.JSONField(default=list)),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="token",
            name="one_token_per_name",
        ),
        migrations.AddField(
            model_name="token",
            name="created_by",
            field=models.CharField(blank=True, max_length=256),
        ),
        migrations.AddConstraint(
            model_name="token",
            constraint=models.UniqueConstraint(
                condition=models.Q(("revoked_at", None)),
                fields=("ledger", "name"),
                name="one_working_token_per_name",
            ),
        ),
    ]
