from django import template
from django.http import HttpRequest
from django.utils.http import url_has_allowed_host_and_scheme

from memory import access
from memory.records import LinkKind
from memory.retrieval import RecallSettings
from memory.views import stamp

register = template.Library()
register.filter("is_admin", access.is_admin)
register.filter(stamp)


@register.filter
def previous_page(request: HttpRequest) -> str:
    referrer = request.headers.get("Referer", "")
    return referrer if url_has_allowed_host_and_scheme(referrer, request.get_host()) else ""


@register.filter
def setting_label(name: str) -> str:
    """History and old runs may name a setting that no longer exists."""
    setting = RecallSettings.model_fields.get(name)
    return (setting and setting.title) or name


@register.filter
def verb(kind: LinkKind) -> str:
    return {LinkKind.RELATES: "relates to", LinkKind.COMPATIBLE: "is compatible with"}.get(kind, kind)
