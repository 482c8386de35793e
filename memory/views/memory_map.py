"""The live memories laid out by meaning. A large ledger is sampled, so that the page stays quick."""

import hashlib
import threading
import zlib
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

import numpy as np
from cachetools import LRUCache, cached
from django import forms
from django.db.models import Count
from django.http import HttpResponse
from django.utils import timezone

from memory.encoders import DIMENSIONS, Embedder, passage
from memory.index import STORED_AS, ensure_vectors, passages_of
from memory.models import Ledger, LoggedFinding, Memory, Role
from memory.retrieval import Outcome, Trace, engine_for, read_log, settings_of
from memory.text import terms_of
from memory.views.forms import Form
from memory.views.map_layout import Matrix, lay_out, place_among
from memory.views.pages import PageRequest, ledger_page, show

SAMPLE_SIZE = 500
WIDTH, HEIGHT = 900, 520
# The room that a point's name takes.
NAME_WIDTH, NAME_HEIGHT = 160, 26
DUPLICATE_FROM = 0.95
# For each way to colour, the legend. A point's tone is its place in that.
LEGENDS = {
    "status": ("verified", "draft"),
    "age": ("under a week old", "under three months old", "older"),
    "use": ("served three times or more", "served once or twice", "never served"),
    "recall": ("served", "scored, and not served", "not scored"),
}


class MapForm(Form):
    colour = forms.ChoiceField(
        label="Colour by",
        required=False,
        choices=[(one, one.capitalize()) for one in ("status", "age", "use")],
    )
    user_id = forms.CharField(label="As seen by the user", required=False)


@dataclass(frozen=True)
class Point:
    memory: Memory
    x: float
    y: float
    tone: int
    label: str
    # The memory that means most nearly the same, if it is all but a duplicate.
    twin: Memory | None
    # Where the middle of its name goes, if there is room for one.
    name_at: tuple[float, float] | None


@ledger_page(Role.REVIEWER)
def memory_map(request: PageRequest, ledger: Ledger) -> HttpResponse:
    form, now = MapForm(request.GET), timezone.now()
    wanted = form.cleaned_data if form.is_valid() else {}
    trace = read_log(ledger, request.GET["recall"]) if request.GET.get("recall") else None
    user_id = trace.request.user_id if trace else wanted.get("user_id")
    live = ledger.memories.live(now)
    keys = list((live.visible_to(user_id) if trace or user_id else live).values_list("pk", flat=True))
    sampled = (
        keys
        if len(keys) <= SAMPLE_SIZE
        else [keys[len(keys) * step // SAMPLE_SIZE] for step in range(SAMPLE_SIZE)]
    )
    scored = ledger.memories.filter(public_id__in=[one.memory.id for one in trace.findings] if trace else [])
    memories = list(ledger.memories.filter(pk__in={*sampled, *scored.values_list("pk", flat=True)}))
    colour = "recall" if trace else wanted.get("colour") or "status"
    context = {"form": form, "trace": trace, "total": len(keys), "legend": LEGENDS[colour]}
    if memories:
        context |= _drawn(ledger, memories, _tones(colour, memories, trace, now), LEGENDS[colour], trace)
    return show(request, "ledgers/map.html", context)


def _drawn(
    ledger: Ledger, memories: list[Memory], tones: list[int], legend: tuple[str, ...], trace: Trace | None
) -> dict[str, Any]:
    settings = settings_of(ledger)
    embedder = engine_for(settings).embedder
    vectors = _vectors(memories, embedder, settings.language)
    places, cosines = _layout(vectors) * (WIDTH, HEIGHT), vectors @ vectors.T
    np.fill_diagonal(cosines, 0)
    twins = [memories[row.argmax()] if row.max() >= DUPLICATE_FROM else None for row in cosines]
    points = [
        Point(memory, x, y, tone, legend[tone], twin, name_at)
        for memory, (x, y), tone, twin, name_at in zip(
            memories, places.tolist(), tones, twins, _place_names(places), strict=True
        )
    ]
    # The first tones are the rarer and more telling, so they are drawn last, on top.
    drawn: dict[str, Any] = {
        "points": sorted(points, key=lambda one: -one.tone),
        "by_words": embedder is None,
    }
    if trace:
        text = trace.question.text
        vector = embedder.embed([text])[0] if embedder else _by_words(text, settings.language)
        drawn["query_at"] = place_among(vector, vectors, places).tolist()
    return drawn


def _place_names(places: Matrix) -> list[tuple[float, float] | None]:
    """A point gets its name above it, unless that would cover another name or other points."""
    middles = places - (0, NAME_HEIGHT / 2)
    free, names = np.ones(len(places), np.bool_), list[tuple[float, float] | None]()
    for number, middle in enumerate(middles):
        covered = (np.abs(places - middle) < (NAME_WIDTH / 2, NAME_HEIGHT / 2.5)).all(axis=1)
        has_room = free[number] and not covered.any()
        names.append((middle[0], middle[1]) if has_room else None)
        if has_room:
            free &= (np.abs(middles - middle) > (NAME_WIDTH, NAME_HEIGHT)).any(axis=1)
    return names


def _tones(colour: str, memories: list[Memory], trace: Trace | None, now: datetime) -> list[int]:
    if trace:
        scored = {one.memory.id: int(not one.served) for one in trace.findings}
        return [scored.get(memory.public_id, 2) for memory in memories]
    if colour == "age":
        return [sum(now - one.created_at >= timedelta(days=days) for days in (7, 90)) for one in memories]
    if colour == "use":
        served = LoggedFinding.objects.filter(outcome=Outcome.SERVED, revision__memory__in=memories)
        times = dict(served.order_by().values_list("revision__memory").annotate(Count("pk")))
        return [sum(times.get(one.pk, 0) < least for least in (3, 1)) for one in memories]
    return [int(memory.status != "verified") for memory in memories]


def _vectors(memories: list[Memory], embedder: Embedder | None, language: str) -> Matrix:
    if embedder is None:
        return np.array([_by_words(passage(one.subject, one.content), language) for one in memories])
    stored = ensure_vectors({one.pk: passages_of(one) for one in memories}, embedder)
    means = [
        np.frombuffer(stored[one.pk], STORED_AS).reshape(-1, DIMENSIONS).mean(axis=0, dtype=np.float32)
        for one in memories
    ]
    return np.array([mean / np.linalg.norm(mean) for mean in means])


def _by_words(text: str, language: str) -> Matrix:
    vector = np.zeros(DIMENSIONS, np.float32)
    for term in terms_of(text, language):
        vector[zlib.crc32(term.encode()) % DIMENSIONS] = 1
    return vector / max(float(np.linalg.norm(vector)), 1)


@cached(LRUCache(16), key=lambda vectors: hashlib.sha256(vectors.tobytes()).digest(), lock=threading.Lock())
def _layout(vectors: Matrix) -> Matrix:
    return lay_out(vectors)
