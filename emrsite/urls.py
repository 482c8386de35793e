from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from memory.api import api
from memory.views import health, ledgers, recalls

urlpatterns = [
    path("", ledgers.home, name="home"),
    path("healthz", health.healthz, name="healthz"),
    path("accounts/login/", LoginView.as_view(), name="login"),
    path("accounts/logout/", LogoutView.as_view(), name="logout"),
    path("ledgers/<slug:name>/", ledgers.overview, name="ledger"),
    path("ledgers/<slug:name>/recall/", recalls.ask, name="recall"),
    path("ledgers/<slug:name>/recalls/<uuid:recall_id>/", recalls.logged, name="logged_recall"),
    path("api/v1/", api.urls),
]
