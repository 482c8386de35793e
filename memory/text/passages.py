"""Cuts long texts to the size that the models handle well."""

import regex

from memory.text.terms import count_unspaced

WINDOW = 400
# A text up to this long is read whole: its last sentence may need its first.
LEFT_WHOLE = 700
# A text up to this long has one topic, and gets one vector.
SEARCHED_WHOLE = 140
# A shorter sentence, such as "Thanks!", is joined to its neighbour.
SHORTEST_PART = 35
QUESTION_MARKS = ("?", "？", "؟")
_RUN = rf"\S.{{0,{WINDOW - 2}}}"
_SENTENCE = regex.compile(rf"{_RUN}?(?:[.!?؟।](?=\s)|[。！？]|(?=\n)|\Z)|{_RUN}(?=\s)|{_RUN}")

Span = tuple[int, int]


def is_read_whole(text: str) -> bool:
    """A character of an unspaced script counts double, since the reader takes only so many tokens."""
    return len(text) <= LEFT_WHOLE and len(text) + count_unspaced(text) <= LEFT_WHOLE


def sentences(text: str) -> list[Span]:
    """A sentence longer than a window is cut at a space, or anywhere if it has none."""
    return [match.span() for match in _SENTENCE.finditer(text)]


def searched_spans(text: str) -> list[Span]:
    """The parts of a text that each get a vector. In one vector, a chat turn's other topics hide its fact."""
    whole, parts = (0, len(text)), list[Span]()
    for start, end in sentences(text) if len(text) > SEARCHED_WHOLE else []:
        if (
            parts
            and min(end - start, parts[-1][1] - parts[-1][0]) < SHORTEST_PART
            and end - parts[-1][0] <= WINDOW
        ):
            start = parts.pop()[0]
        parts.append((start, end))
    if len(parts) < 2:
        return [whole]
    return [whole, *parts] if is_read_whole(text) else parts


def window_around(text: str, span: Span) -> Span:
    """What the reader is given for a part that was found: alone, a sentence often lacks whom it is about."""
    if is_read_whole(text):
        return 0, len(text)
    start, end = span
    neighbours = sorted(sentences(text), key=lambda one: max(span[0] - one[1], one[0] - span[1]))
    for first, last in neighbours:
        if max(end, last) - min(start, first) <= WINDOW:
            start, end = min(start, first), max(end, last)
    return start, end


def extract_request(query: str) -> str:
    """Of a long message, the questions; failing those, its end. That is where people put the request."""
    if len(query) <= WINDOW:
        return query
    parts = [query[start:end] for start, end in sentences(query)]
    kept: list[str] = []
    for part in reversed([part for part in parts if part.endswith(QUESTION_MARKS)] or parts):
        if sum(map(len, kept)) + len(part) > WINDOW:
            break
        kept.insert(0, part)
    return " ".join(kept)
