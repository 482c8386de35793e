"""Cuts long texts to the size that the models handle well."""

from collections.abc import Iterator

import regex

WINDOW = 400
# A text up to this long is left whole: its last sentence may need its first.
LEFT_WHOLE = 700
_RUN = rf"\S.{{0,{WINDOW - 2}}}"
_SENTENCE = regex.compile(rf"{_RUN}?(?:[.!?](?=\s)|[。！？]|(?=\n)|\Z)|{_RUN}(?=\s)|{_RUN}")

Span = tuple[int, int]


def sentences(text: str) -> list[Span]:
    """A sentence longer than a window is cut at a space, or anywhere if it has none."""
    return [match.span() for match in _SENTENCE.finditer(text)]


def windows(text: str) -> list[Span]:
    return [(0, len(text))] if len(text) <= LEFT_WHOLE else list(_packed(sentences(text)))


def _packed(spans: list[Span]) -> Iterator[Span]:
    """Neighbouring windows share a sentence where it fits, so that no two adjacent sentences are parted."""
    start = previous = spans[0]
    for span in spans[1:]:
        if span[1] - start[0] > WINDOW:
            yield start[0], previous[1]
            start = previous if span[1] - previous[0] <= WINDOW else span
        previous = span
    yield start[0], previous[1]


def extract_request(query: str) -> str:
    """Of a long message, the questions; failing those, its end. That is where people put the request."""
    if len(query) <= WINDOW:
        return query
    parts = [query[start:end] for start, end in sentences(query)]
    kept: list[str] = []
    for part in reversed([part for part in parts if part.endswith(("?", "？"))] or parts):
        if sum(map(len, kept)) + len(part) > WINDOW:
            break
        kept.insert(0, part)
    return " ".join(kept)
