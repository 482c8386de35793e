"""The links around one memory. Only its neighbourhood is drawn, so the ledger's size does not matter."""

import textwrap
from dataclasses import dataclass
from typing import Any

from django.db.models import Count
from django.http import HttpResponse
from django.utils import timezone

from memory.models import Ledger, Link, Role
from memory.records import LinkRecord, MemoryRecord
from memory.views.pages import PageRequest, ledger_page, show

NEIGHBOURS, SECOND_NEIGHBOURS, STARTS_OFFERED = 12, 3, 20
BOX_WIDTH, COLUMN, ROW = 240, 380, 94
LINE_LENGTH, LINES = 34, 3


@dataclass(frozen=True)
class Node:
    memory: MemoryRecord
    x: int
    y: float
    # The link to the node on its left.
    link: LinkRecord | None
    parent: "Node | None"
    undrawn_links: int

    @property
    def lines(self) -> list[str]:
        return textwrap.wrap(self.memory.content, LINE_LENGTH, max_lines=LINES, placeholder="…")

    @property
    def is_live(self) -> bool:
        return self.memory.is_live(timezone.now())

    @property
    def path(self) -> str:
        """A curve from the parent's edge to this node's, in the direction that the link points."""
        if self.parent is None or self.link is None:
            return ""
        ends = [(self.parent.x + BOX_WIDTH, self.parent.y), (self.x, self.y)]
        (x1, y1), (x2, y2) = ends if self.link.target == self.memory.id else ends[::-1]
        bend = ends[0][0] + 30
        return f"M{x1},{y1} C{bend},{y1} {bend},{y2} {x2},{y2}"


@ledger_page(Role.REVIEWER)
def graph(request: PageRequest, ledger: Ledger) -> HttpResponse:
    if not (memory_id := request.GET.get("memory")):
        return show(request, "graph/start.html", _starts(ledger, request.GET.get("q", "")))
    nodes = _lay_out(ledger, ledger.memories.named(memory_id).record())
    size = {
        "width": max(node.x for node in nodes) + BOX_WIDTH,
        "height": max(node.y for node in nodes) + ROW / 2,
    }
    return show(request, "graph/around.html", {"nodes": nodes, "centre": nodes[0], **size})


def _starts(ledger: Ledger, search: str) -> dict[str, Any]:
    if search:
        return {"search": search, "starts": ledger.memories.containing(search)[:STARTS_OFFERED]}
    targets = Link.objects.filter(target__ledger=ledger).values("target").annotate(links=Count("pk"))
    busiest = targets.order_by("-links").values_list("target", flat=True)[:STARTS_OFFERED]
    return {"starts": ledger.memories.filter(pk__in=list(busiest))}


def _lay_out(ledger: Ledger, centre: MemoryRecord) -> list[Node]:
    """A tree from left to right: the memory, its neighbours, and theirs. Each leaf has a row."""
    near = centre.links[:NEIGHBOURS]
    records = _load(ledger, [link.other_end(centre.id) for link in near])
    branches = []
    for link in near:
        neighbour = records[link.other_end(centre.id)]
        onward = [other for other in neighbour.links if other.other_end(neighbour.id) != centre.id]
        branches.append((link, neighbour, onward[:SECOND_NEIGHBOURS], len(onward[SECOND_NEIGHBOURS:])))
    records |= _load(
        ledger, [link.other_end(memory.id) for _, memory, onward, _ in branches for link in onward]
    )

    rows = sum(max(len(onward), 1) for _, _, onward, _ in branches)
    root = Node(centre, 0, ROW * max(rows, 1) / 2, None, None, len(centre.links) - len(near))
    nodes, row = [root], 0
    for link, neighbour, onward, undrawn in branches:
        height = max(len(onward), 1)
        branch = Node(neighbour, COLUMN, ROW * (row + height / 2), link, root, undrawn)
        nodes.append(branch)
        for offset, further in enumerate(onward):
            leaf = records[further.other_end(neighbour.id)]
            nodes.append(
                Node(leaf, 2 * COLUMN, ROW * (row + offset + 0.5), further, branch, len(leaf.links) - 1)
            )
        row += height
    return nodes


def _load(ledger: Ledger, memory_ids: list[str]) -> dict[str, MemoryRecord]:
    return {memory.id: memory for memory in ledger.memories.filter(public_id__in=memory_ids).records()}
