"""A program written against a release keeps working."""

from pathlib import Path

import pytest

from tests.releases.surface import breaks, describe_surface

RECORDED = sorted(Path(__file__).parent.glob("*/surface.txt"))


@pytest.mark.parametrize("recorded", RECORDED, ids=lambda path: path.parent.name)
def test_all_that_a_release_offered_is_still_offered(recorded):
    assert breaks(set(recorded.read_text().splitlines()), describe_surface()) == []


@pytest.mark.parametrize(
    "line",
    [
        "route POST /api/v1/recall body tags_all",
        "route POST /api/v1/recall 200 bundle [] span text",
        "route GET /api/v1/memories query:status = draft",
        "tool emr_recall trajectory",
        "command import_memories --dry-run",
        "page /ledgers/<slug:name>/graph/",
        "python memory.retrieval.recall asked_by",
        "python memory.retrieval.Recall .ids",
        "python memory.errors.InvalidError is a ValueError",
    ],
)
def test_the_guard_notices_what_goes(line):
    released = set(RECORDED[0].read_text().splitlines())
    assert breaks(released, released - {line}) == [line]


def test_the_guard_refuses_a_new_demand_but_not_a_new_route():
    released = set(RECORDED[0].read_text().splitlines())
    demand = "route POST /api/v1/recall body tenant is required"
    assert breaks(released, released | {demand, "route POST /api/v1/new body name is required"}) == [demand]
