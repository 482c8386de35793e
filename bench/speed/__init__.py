"""How long recalls, imports and pages take, as ratios within one run."""

from bench.speed.families import FamilyCosts, measure_families
from bench.speed.imports import ImportTime, measure_imports
from bench.speed.long_texts import measure_long_texts
from bench.speed.many_ledgers import LedgersTime, measure_many_ledgers
from bench.speed.pages import PageTime, measure_pages
from bench.speed.recalls import CLIENTS, SIZES, Speed, measure_speed
from bench.speed.server import server_environment

__all__ = [
    "CLIENTS",
    "SIZES",
    "FamilyCosts",
    "ImportTime",
    "LedgersTime",
    "PageTime",
    "Speed",
    "measure_families",
    "measure_imports",
    "measure_long_texts",
    "measure_many_ledgers",
    "measure_pages",
    "measure_speed",
    "server_environment",
]
