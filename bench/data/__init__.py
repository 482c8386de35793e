"""The shipped suites and training ledgers, and loading any suite into a scratch database."""

from bench.data.conflict_pairs import Pair, load_pairs
from bench.data.crowd import Filler, buried, load_crowd, write_crowd
from bench.data.scratch import CLOCK, load_ledger, new_database, scratch_database
from bench.data.suite import (
    FITTED_ON,
    SHIPPED,
    TRAINING,
    Case,
    Half,
    HalfAssigner,
    Suite,
    lines_of,
    load_suite,
    shipped_suites,
    training_ledgers,
)

__all__ = [
    "CLOCK",
    "FITTED_ON",
    "SHIPPED",
    "TRAINING",
    "Case",
    "Filler",
    "Half",
    "HalfAssigner",
    "Pair",
    "Suite",
    "buried",
    "lines_of",
    "load_crowd",
    "load_ledger",
    "load_pairs",
    "load_suite",
    "new_database",
    "scratch_database",
    "shipped_suites",
    "training_ledgers",
    "write_crowd",
]
