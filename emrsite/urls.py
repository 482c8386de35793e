from django.contrib.auth.views import LogoutView
from django.urls import include, path

from memory.api import api
from memory.views import ChangePassword, Login, SetPassword, forbidden, healthz, metrics

handler403 = forbidden

urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("metrics", metrics, name="metrics"),
    path("accounts/login/", Login.as_view(), name="login"),
    path("accounts/logout/", LogoutView.as_view(), name="logout"),
    path("accounts/password/", ChangePassword.as_view(), name="password"),
    path("accounts/password/<uidb64>/<token>/", SetPassword.as_view(), name="set_password"),
    path("api/v1/", api.urls),
    path("", include("memory.views.urls")),
    path("", include("bench.views.urls")),
]
