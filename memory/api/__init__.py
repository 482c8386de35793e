"""The JSON API, under /api/v1/."""

from ninja import NinjaAPI

from memory.api import memories, recalls
from memory.api.auth import Bearer, rate_limits
from memory.api.failures import StrictParser, handle_failures
from memory.models import Scope

api = NinjaAPI(
    title="EMR",
    version="1",
    description="Recall the memories that answer a question, or learn that none does.",
    urls_namespace="api",
    auth=Bearer(Scope.READ),
    throttle=rate_limits(),
    parser=StrictParser(),
)
handle_failures(api)
api.add_router("", recalls.router)
api.add_router("", memories.router)
