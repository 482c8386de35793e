"""Every page, with the least role that it needs and the arguments of a URL that works."""

from django.urls import get_resolver, reverse

from bench.jobs import perform_run, start_run

PUBLIC = {"healthz", "metrics", "login", "logout", "set_password"}
# For each URL's name: the role needed to GET it, and to POST to it. None where the method is not served.
ROLES = {
    "home": ("outsider", None),
    "password": ("outsider", "outsider"),
    "create_ledger": (None, "admin"),
    "ledger": ("reviewer", None),
    "recall": ("reviewer", None),
    "recall_log": ("reviewer", None),
    "next_unlabelled": ("reviewer", None),
    "logged_recall": ("reviewer", None),
    "why_not": ("reviewer", None),
    "what_if": ("reviewer", None),
    "label": (None, "reviewer"),
    "labels": ("reviewer", None),
    "label_trial": ("reviewer", None),
    "export_labels": ("reviewer", None),
    "remove_label": (None, "reviewer"),
    "memories": ("reviewer", None),
    "memory": ("reviewer", None),
    "conflicts": ("reviewer", None),
    "updates": ("reviewer", None),
    "decide": (None, "editor"),
    "users": ("reviewer", None),
    "user": ("reviewer", None),
    "forget_user": (None, "editor"),
    "timeline": ("reviewer", None),
    "map": ("reviewer", None),
    "keep_recall": (None, "reviewer"),
    "change_evidence": (None, "editor"),
    "manage_ledger": ("admin", "admin"),
    "graph": ("reviewer", None),
    "working_sets": ("reviewer", None),
    "act_on_working_set": (None, "editor"),
    "export": ("reviewer", None),
    "imports": ("editor", "editor"),
    "import": ("editor", "editor"),
    "add_memory": ("editor", "editor"),
    "edit_memory": ("editor", "editor"),
    "add_evidence": (None, "editor"),
    "link": (None, "editor"),
    "unlink": (None, "editor"),
    "restore": (None, "editor"),
    "bulk": (None, "editor"),
    "settle": (None, "editor"),
    "settings": ("admin", "admin"),
    "members": ("admin", "admin"),
    "tokens": ("admin", "admin"),
    "bench": ("admin", "admin"),
    "compare_runs": ("admin", None),
    "run": ("admin", None),
    "cancel_run": (None, "admin"),
    "run_case": ("admin", None),
}


def url_patterns(resolver=None, parameters=()):
    """Each named URL outside the token API, with the names of its parameters."""
    for entry in (resolver or get_resolver()).url_patterns:
        names = (*parameters, *entry.pattern.converters)
        if not hasattr(entry, "url_patterns"):
            yield entry.name, names
        elif entry.namespace != "api":
            yield from url_patterns(entry, names)


def urls(**values):
    values = {"name": "demo", "label_key": 999, "user_id": "ana", "uidb64": "MQ", "token": "x"} | values
    return {name: reverse(name, kwargs={key: values[key] for key in keys}) for name, keys in url_patterns()}


def finished_run(**settings):
    run = start_run("core", "lexical", settings, by="admin")
    perform_run.call(run.pk)
    run.refresh_from_db()
    return run
