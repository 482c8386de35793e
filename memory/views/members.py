"""Who may use a ledger in the dashboard."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.forms import UsernameField
from django.contrib.auth.models import User
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from memory import access
from memory.curation import find_account, invite_member, revoke_token, set_member
from memory.errors import DeniedError, NotFoundError
from memory.models import Ledger, Member, Role
from memory.views.forms import Form
from memory.views.pages import BOTH, PageRequest, actor, ledger_page, show
from memory.views.staleness import as_seen


class MemberForm(Form):
    username = UsernameField(
        max_length=150, validators=[User.username_validator], help_text="A new name makes a new account."
    )
    role = forms.ChoiceField(choices=Role.choices)


@ledger_page(Role.ADMIN, BOTH)
def members(request: PageRequest, ledger: Ledger) -> HttpResponse:
    if leaving := request.POST.get("remove"):
        return _remove(request, ledger, leaving)
    form, context = MemberForm(request.POST or None), dict[str, Any]()
    if form.is_valid():
        with form.catching_errors():
            username, role = form.cleaned_data["username"], form.cleaned_data["role"]
            if (account := find_account(username)) is None:
                invite_member(ledger, username, role)
                messages.success(request, f"Made an account for {username}.")
                return redirect(reverse("members", args=[ledger.name], query={"link": username}))
            # Only a member's own row, and the question below, say which role the admin has seen.
            if "seen" in request.POST:
                return _set_role(request, ledger, account, role)
            context["question"] = {
                "account": account,
                "role": role,
                "present": _role_of(ledger, account.username),
            }
    if username := request.GET.get("link"):
        context["link"] = _password_link(request, _member(ledger, username).user)
    listed = ledger.members.select_related("user").order_by("user__username")
    made = list(ledger.tokens.filter(revoked_at=None).values_list("created_by", flat=True))
    rows = [
        (one, made.count(one.user.username), access.may_set_password(request.user, one.user))
        for one in listed
    ]
    context |= {"form": form, "members": rows, "roles": Role.choices}
    return show(request, "settings/members.html", context, status=422 if form.errors else 200)


def _set_role(request: PageRequest, ledger: Ledger, account: User, role: str) -> HttpResponse:
    with as_seen(request, ledger, f"The role of {account}", lambda: _role_of(ledger, account.username)):
        set_member(ledger, account, role)
    messages.success(request, f"{account} is now {role}.")
    return redirect("ledger" if account == request.user else "members", ledger.name)


def _remove(request: PageRequest, ledger: Ledger, username: str) -> HttpResponse:
    with as_seen(request, ledger, f"The role of {username}", lambda: _role_of(ledger, username)):
        set_member(ledger, _member(ledger, username).user, None)
        theirs = ledger.tokens.filter(created_by=username, revoked_at=None)
        for token in theirs if "revoke_tokens" in request.POST else ():
            revoke_token(ledger, token.name)
            messages.success(request, f"Revoked {token.name}.")
    messages.success(request, f"Removed {username}.")
    return redirect("home") if username == actor(request) else redirect("members", ledger.name)


def _password_link(request: PageRequest, user: User) -> dict[str, str]:
    if not access.may_set_password(request.user, user):
        raise DeniedError(
            f"{user} can open more than the ledgers that you administer. Ask a superuser for the link."
        )
    parts = urlsafe_base64_encode(str(user.pk).encode()), access.password_links.make_token(user)
    return {"username": user.username, "url": request.build_absolute_uri(reverse("set_password", args=parts))}


def _role_of(ledger: Ledger, username: str) -> str | None:
    return ledger.members.filter(user__username=username).values_list("role", flat=True).first()


def _member(ledger: Ledger, username: str) -> Member:
    if member := ledger.members.filter(user__username=username).first():
        return member
    raise NotFoundError(f"{username!r} is not a member of {ledger}.")
