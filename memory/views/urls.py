from django.urls import include, path

from memory.views import (
    bulk,
    conflicts,
    editing,
    graph,
    labelling,
    ledgers,
    memories,
    memory,
    people,
    probing,
    recall_log,
    recalls,
    settings,
    transfer,
    working_sets,
)

# An id may hold slashes, so it always comes last.
ledger_patterns = [
    path("", ledgers.overview, name="ledger"),
    path("recall/", recalls.ask, name="recall"),
    path("recalls/", recall_log.recall_log, name="recall_log"),
    path("recalls/next/", labelling.next_unlabelled, name="next_unlabelled"),
    path("recalls/<uuid:recall_id>/", recalls.logged, name="logged_recall"),
    path("recalls/<uuid:recall_id>/why-not/", probing.why_not, name="why_not"),
    path("recalls/<uuid:recall_id>/what-if/", probing.what_if, name="what_if"),
    path("recalls/<uuid:recall_id>/label/", labelling.label, name="label"),
    path("memories/", memories.memories, name="memories"),
    path("memories/<path:memory_id>/", memory.detail, name="memory"),
    path("add/", editing.add, name="add_memory"),
    path("edit/<path:memory_id>/", editing.edit, name="edit_memory"),
    path("evidence/<path:memory_id>/", memory.add_evidence, name="add_evidence"),
    path("link/<path:memory_id>/", memory.link, name="link"),
    path("unlink/<path:memory_id>/", memory.unlink, name="unlink"),
    path("restore/<path:memory_id>/", memory.restore, name="restore"),
    path("bulk/", bulk.act, name="bulk"),
    path("imports/", transfer.imports, name="imports"),
    path("imports/<int:import_id>/", transfer.one_import, name="import"),
    path("export/", transfer.export, name="export"),
    path("conflicts/", conflicts.queue, name="conflicts"),
    path("conflicts/settle/", conflicts.settle, name="settle"),
    path("graph/", graph.graph, name="graph"),
    path("working-sets/", working_sets.working_sets, name="working_sets"),
    path("working-sets/act/", working_sets.act, name="act_on_working_set"),
    path("settings/", settings.recall_settings, name="settings"),
    path("settings/members/", people.members, name="members"),
    path("settings/tokens/", people.tokens, name="tokens"),
]

urlpatterns = [
    path("", ledgers.home, name="home"),
    path("ledgers/", ledgers.create, name="create_ledger"),
    path("ledgers/<slug:name>/", include(ledger_patterns)),
]
