"""How long recalls, imports and pages take, as ratios within one run."""

from bench.speed.imports import ImportTime, measure_imports
from bench.speed.long_texts import measure_long_texts
from bench.speed.pages import PageTime, measure_pages
from bench.speed.recalls import CLIENTS, SIZES, Speed, measure_speed

__all__ = [
    "CLIENTS",
    "SIZES",
    "ImportTime",
    "PageTime",
    "Speed",
    "measure_imports",
    "measure_long_texts",
    "measure_pages",
    "measure_speed",
]
