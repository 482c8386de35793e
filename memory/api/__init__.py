"""The JSON API, under /api/v1/."""

from ninja import NinjaAPI

from memory.api import links, memories, outcomes, recalls, working_sets
from memory.api.auth import READ
from memory.api.failures import NO_TOKEN, StrictParser, failure, handle_failures

api = NinjaAPI(
    title="EMR",
    version="1",
    description="Recall the memories that answer a question, or learn that none does.",
    urls_namespace="api",
    auth=READ,
    parser=StrictParser(),
)
handle_failures(api)
for routes in (recalls, memories, links, working_sets, outcomes):
    api.add_router("", routes.router)

__all__ = ["NO_TOKEN", "api", "failure"]
