from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("memory", "0005_imports")]

    operations = [
        migrations.AddField(model_name="upload", name="sample", field=models.JSONField(default=list)),
    ]
