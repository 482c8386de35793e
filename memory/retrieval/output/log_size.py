"""Keeps one logged recall small, whatever was asked."""

import json
import zlib
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from memory.relevance import Question
from memory.retrieval.filters import FILTERS
from memory.retrieval.finding import Finding
from memory.retrieval.request import FREE_TEXT_FIELDS, RecallRequest
from memory.retrieval.trace import Trace

# The room for all of a recall's findings, for its filters, for each of its other texts, and for its terms.
FINDINGS_BYTES, FILTERS_BYTES, FIELD_BYTES, TERMS_BYTES = 16_000, 11_000, 1200, 3000
# What the database adds to a row, in keys and indexes.
ROW_BYTES = 120
# The phrases that every finding repeats, which zlib then need not store. Stored rows cannot be read without
# these exact bytes, so never edit the file.
_COMMON_PHRASES = Path(__file__).with_name("common_phrases.txt").read_bytes()
_FINDING = TypeAdapter(Finding)


def compressed_findings(trace: Trace) -> list[tuple[Finding, bytes]]:
    """If they do not all fit, those of the reply come first. The others are scored again on request."""
    quoted = {name for one in trace.served for name in (*one.rivals, *one.replaces)}
    ranked = sorted(
        trace.findings, key=lambda one: (not one.served, one.memory.id not in quoted, not one.rivals)
    )
    packed = {one.memory.id: _compressed(one) for one in ranked}
    sizes = accumulate(len(one) + ROW_BYTES for one in packed.values())
    kept = {memory_id for memory_id, size in zip(packed, sizes, strict=True) if size <= FINDINGS_BYTES}
    return [(one, packed[one.memory.id]) for one in trace.findings if one.memory.id in kept or one.served]


def decompressed(stored: bytes | memoryview) -> dict[str, Any]:
    return dict(json.loads(zlib.decompressobj(zdict=_COMMON_PHRASES).decompress(stored)))


def shortened_request(request: RecallRequest) -> RecallRequest:
    """The query stays whole. A subclass becomes a plain request, whose defaults the log leaves out."""
    fields = dict(request)
    filters_fit = sum(_size(fields[name]) for name in FREE_TEXT_FIELDS if name in FILTERS) <= FILTERS_BYTES
    for name in FREE_TEXT_FIELDS:
        if name != "query" and not (filters_fit and name in FILTERS) and _size(fields[name]) > FIELD_BYTES:
            fields[name] = _start_of(fields[name])
    return RecallRequest.model_construct(**fields)


def shortened_question(question: Question) -> Question:
    terms = _first_that_fit(
        [[term.stem, term.word, term.weight] for term in question.terms], TERMS_BYTES // 2
    )
    function_words = _first_that_fit(list(question.function_words), FIELD_BYTES)
    return replace(question, terms=question.terms[: len(terms)], function_words=tuple(function_words))


def _compressed(finding: Finding) -> bytes:
    compressor = zlib.compressobj(zdict=_COMMON_PHRASES)
    details = _FINDING.dump_json(finding, exclude={"memory", "outcome"}, exclude_defaults=True)
    return compressor.compress(details) + compressor.flush()


def _start_of(value: str | list[str] | dict[str, Any]) -> object:
    if isinstance(value, str):
        return value.encode()[:FIELD_BYTES].decode(errors="ignore")
    if isinstance(value, dict):
        return dict(_first_that_fit(list(value.items()), FIELD_BYTES))
    return _first_that_fit(value, FIELD_BYTES) or [_start_of(value[0])]


def _first_that_fit(items: list[Any], room: int) -> list[Any]:
    return items[: sum(size <= room for size in accumulate(map(_size, items)))]


def _size(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False).encode())
