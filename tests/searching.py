from django.apps import apps


def everything_stored():
    """Every row of every table, in lower case."""
    models = apps.get_models(include_auto_created=True)
    return repr([list(model.objects.values()) for model in models]).lower()
