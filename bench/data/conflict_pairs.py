"""Labelled pairs of memories under one subject, which conflict or do not."""

from dataclasses import dataclass
from pathlib import Path

from bench.data.suite import Half, HalfAssigner, category_of, lines_of
from memory.transfer import parse_object


@dataclass(frozen=True)
class Pair:
    pair_id: str
    subject: str
    first: str
    second: str
    conflict: bool
    kind: str
    half: Half


def load_pairs(path: Path) -> list[Pair]:
    pairs, halves = [], HalfAssigner()
    for _, line in lines_of(path):
        fields = parse_object(line)
        kind = category_of(fields["pair_id"])
        pairs.append(Pair(**fields, kind=kind, half=halves.next_half(kind)))
    return pairs
