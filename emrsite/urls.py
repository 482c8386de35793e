from django.contrib.auth.views import LoginView, LogoutView, PasswordChangeView
from django.urls import include, path

from memory.api import api
from memory.views import healthz, metrics

urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("metrics", metrics, name="metrics"),
    path("accounts/login/", LoginView.as_view(), name="login"),
    path("accounts/logout/", LogoutView.as_view(), name="logout"),
    path(
        "accounts/password/",
        PasswordChangeView.as_view(template_name="registration/password.html", success_url="/"),
        name="password",
    ),
    path("api/v1/", api.urls),
    path("", include("memory.views.urls")),
    path("", include("bench.views.urls")),
]
