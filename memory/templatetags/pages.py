from django import template

from memory import access
from memory.records import LinkKind

register = template.Library()
register.filter("is_admin", access.is_admin)


@register.filter
def verb(kind: LinkKind) -> str:
    return {LinkKind.RELATES: "relates to", LinkKind.COMPATIBLE: "is compatible with"}.get(kind, kind)
