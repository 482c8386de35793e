"""Who may use a ledger: members in the dashboard, tokens in the API."""

from django import forms
from django.contrib import messages
from django.contrib.auth.forms import UsernameField
from django.contrib.auth.models import User
from django.http import HttpResponse
from django.shortcuts import redirect

from memory.curation import create_token, invite_member, revoke_token, set_member
from memory.errors import NotFoundError
from memory.models import Ledger, Role, Scope
from memory.views.forms import Form
from memory.views.pages import BOTH, PageRequest, actor, ledger_page, show


class MemberForm(Form):
    username = UsernameField(
        max_length=150, validators=[User.username_validator], help_text="A new name makes a new account."
    )
    role = forms.ChoiceField(choices=Role.choices)


class TokenForm(Form):
    name = forms.CharField(max_length=64, help_text="Shown in history and the log.")
    scope = forms.ChoiceField(choices=Scope.choices)
    user_id = forms.CharField(label="Only for the user", required=False, help_text="Empty for everyone.")
    rate_limit = forms.CharField(required=False, help_text="Such as 600/m.")


@ledger_page(Role.ADMIN, BOTH)
def members(request: PageRequest, ledger: Ledger) -> HttpResponse:
    if leaving := request.POST.get("remove"):
        member = ledger.members.filter(user__username=leaving).first()
        if member is None:
            raise NotFoundError(f"{leaving!r} is not a member of {ledger}.")
        set_member(ledger, member.user, None)
        messages.success(request, f"Removed {leaving}.")
        return redirect("home") if leaving == actor(request) else redirect("members", ledger.name)

    form, account = MemberForm(request.POST or None), None
    if form.is_valid():
        with form.catching_errors():
            username, role = form.cleaned_data["username"], form.cleaned_data["role"]
            if password := invite_member(ledger, username, role):
                # Shown in this reply and not by a redirect, so that it is never stored in a session.
                form, account = MemberForm(), {"username": username, "password": password}
            else:
                messages.success(request, f"{username} is now {role}.")
                return redirect("ledger" if username == actor(request) else "members", ledger.name)
    listed = ledger.members.select_related("user").order_by("user__username")
    context = {"form": form, "account": account, "members": listed, "roles": Role.choices}
    return show(request, "settings/members.html", context, status=422 if form.errors else 200)


@ledger_page(Role.ADMIN, BOTH)
def tokens(request: PageRequest, ledger: Ledger) -> HttpResponse:
    if revoked := request.POST.get("revoke"):
        revoke_token(ledger, revoked)
        messages.success(request, f"Revoked {revoked}.")
        return redirect("tokens", ledger.name)

    form, secret = TokenForm(request.POST or None), None
    if form.is_valid():
        with form.catching_errors():
            secret = create_token(ledger, **form.cleaned_data)
            form = TokenForm()
    context = {"form": form, "secret": secret, "tokens": ledger.tokens.order_by("-pk")}
    return show(request, "settings/tokens.html", context, status=422 if form.errors else 200)
