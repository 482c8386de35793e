"""Results as text."""

from bench.reports.quality import describe_ablations, describe_conflicts, describe_relations, describe_suites
from bench.reports.timings import (
    describe_families,
    describe_imports,
    describe_long_texts,
    describe_many_ledgers,
    describe_pages,
    describe_soak,
    describe_speed,
)
from bench.reports.wording import HALVES, HEADLINES, TRADED, figure_label, format_figure

__all__ = [
    "HALVES",
    "HEADLINES",
    "TRADED",
    "describe_ablations",
    "describe_conflicts",
    "describe_families",
    "describe_imports",
    "describe_long_texts",
    "describe_many_ledgers",
    "describe_pages",
    "describe_relations",
    "describe_soak",
    "describe_speed",
    "describe_suites",
    "figure_label",
    "format_figure",
]
