"""Who may use a ledger over the API."""

import secrets

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from memory.curation import revoke_token, store_token, token_secret
from memory.models import Ledger, Role, Scope, Token
from memory.views.connecting import snippets_for
from memory.views.forms import Form
from memory.views.pages import BOTH, PageRequest, actor, ledger_page, show
from memory.views.staleness import as_seen
from memory.views.submissions import repeatable_secret


class TokenForm(Form):
    name = forms.CharField(max_length=64, help_text="Shown in history and the log.")
    scope = forms.ChoiceField(choices=Scope.choices)
    user_id = forms.CharField(label="Only for the user", required=False, help_text="Empty for everyone.")
    rate_limit = forms.CharField(required=False, help_text="Such as 600/m.")


@ledger_page(Role.ADMIN, BOTH)
def tokens(request: PageRequest, ledger: Ledger) -> HttpResponse:
    if revoked := request.POST.get("revoke"):
        working = ledger.tokens.filter(name=revoked, revoked_at=None).values_list("pk", flat=True)
        with as_seen(request, ledger, f"The token {revoked}", working.first):
            revoke_token(ledger, revoked)
        messages.success(request, f"Revoked {revoked}.")
        return redirect("tokens", ledger.name)

    form, shown = TokenForm(request.POST or None), None
    if form.is_valid():
        with form.catching_errors():
            secret = token_secret(repeatable_secret(request) or secrets.token_bytes())
            if not request.is_repeat:
                store_token(ledger, secret, by=actor(request), **form.cleaned_data)
            elif not ledger.tokens.filter(digest=Token.digest_of(secret), revoked_at=None).exists():
                messages.warning(request, "The token that this form made has since been revoked.")
                return redirect("tokens", ledger.name)
            # Shown in this reply and not by a redirect, so that it is never stored in a session.
            form, shown = TokenForm(), secret
    context: dict[str, object] = {"form": form, "secret": shown, "tokens": ledger.tokens.order_by("-pk")}
    if shown:
        context["snippets"] = snippets_for(request.build_absolute_uri("/").rstrip("/"), shown)
    return show(request, "settings/tokens.html", context, status=422 if form.errors else 200)
