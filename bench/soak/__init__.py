"""Writes, recalls and forgets through servers that are killed at random, and counts what went wrong."""

from bench.soak.running import Soak, run_soak

__all__ = ["Soak", "run_soak"]
