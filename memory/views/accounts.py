"""Logging in without losing what was typed, and setting a password."""

import json
from typing import Any

from axes.utils import reset as lift_locks
from django.contrib import messages
from django.contrib.auth import views
from django.contrib.auth.forms import AuthenticationForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse_lazy
from django.utils.cache import add_never_cache_headers
from django_htmx.http import HttpResponseClientRedirect

from memory.access import password_links

# Hidden fields that would mean nothing to the person who is asked to check what they typed.
_BOOKKEEPING = {"seen", "reports_seen", "expected_version", "as_loaded", "next"}


def ask_to_log_in(request: HttpRequest) -> HttpResponse:
    if request.headers.get("HX-Request"):
        # Otherwise htmx would swap the login form into the middle of the page.
        current = request.headers.get("HX-Current-URL", "/") if request.POST else request.get_full_path()
        return HttpResponseClientRedirect(views.redirect_to_login(current).url)
    typed = [
        (name, one)
        for name, values in request.POST.lists()
        for one in values
        if name != "csrfmiddlewaretoken"
    ]
    if not typed or request.FILES:
        return views.redirect_to_login(request.get_full_path() if request.method != "POST" else "/")
    # The text travels in the login form, so that nothing is stored for a visitor.
    context = {
        "form": AuthenticationForm(request),
        "next": request.get_full_path(),
        "unsent": json.dumps(typed),
    }
    response = render(request, "registration/login.html", context, status=403)
    add_never_cache_headers(response)
    return response


class Login(views.LoginView):
    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(**context) | {"unsent": self.request.POST.get("unsent", "")}

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        response = super().form_valid(form)
        try:
            fields = [(str(name), str(value)) for name, value in json.loads(self.request.POST["unsent"])]
        except (KeyError, ValueError, TypeError):
            return response
        typed = [
            (name.replace("_", " "), value) for name, value in fields if value and name not in _BOOKKEEPING
        ]
        context = {"fields": fields, "typed": typed, "to": self.get_success_url()}
        return render(self.request, "registration/unsent.html", context)


class ChangePassword(views.PasswordChangeView):
    template_name = "registration/password.html"
    success_url = reverse_lazy("home")

    def form_valid(self, form: Any) -> HttpResponse:
        messages.success(self.request, "Your password is changed.")
        return super().form_valid(form)


class SetPassword(views.PasswordResetConfirmView):
    template_name = "registration/set_password.html"
    success_url = reverse_lazy("login")
    token_generator = password_links

    def form_valid(self, form: Any) -> HttpResponse:
        lift_locks(username=form.user.get_username())
        messages.success(self.request, f"The password is set. Log in as {form.user.get_username()}.")
        return super().form_valid(form)
