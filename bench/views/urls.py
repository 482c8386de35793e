from django.urls import path

from bench.views import labels, runs

urlpatterns = [
    path("bench/", runs.runs, name="bench"),
    path("bench/compare/", runs.compare, name="compare_runs"),
    path("bench/<int:run_key>/", runs.run, name="run"),
    path("bench/<int:run_key>/cancel/", runs.cancel, name="cancel_run"),
    path("bench/<int:run_key>/cases/<slug:case_id>/", runs.case, name="run_case"),
    path("ledgers/<slug:name>/labels/", labels.labels, name="labels"),
    path("ledgers/<slug:name>/labels/trial/", labels.trial, name="label_trial"),
    path("ledgers/<slug:name>/labels/suite.zip", labels.export, name="export_labels"),
    path("ledgers/<slug:name>/labels/<int:label_key>/remove/", labels.remove, name="remove_label"),
]
