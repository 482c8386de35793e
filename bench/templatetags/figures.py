from collections.abc import Mapping
from typing import Any

from django import template

from bench.quality import Figure
from bench.reports import figure_label, format_figure

register = template.Library()
register.filter("figure_label", figure_label)


@register.filter
def figure(figures: Mapping[str, Any], key: str) -> str:
    """One of `figures`, which may have come back from JSON."""
    found = figures.get(key)
    return format_figure(Figure(**found) if isinstance(found, dict) else found)
