from django.apps import apps

from memory.models import LoggedFinding
from memory.retrieval.output.log_size import decompressed


def everything_stored():
    """Every row of every table, in lower case, with what is compressed spelt out."""
    models = apps.get_models(include_auto_created=True)
    compressed = LoggedFinding.objects.exclude(compressed=None).values_list("compressed", flat=True)
    return repr(
        [[list(model.objects.values()) for model in models], list(map(decompressed, compressed))]
    ).lower()
