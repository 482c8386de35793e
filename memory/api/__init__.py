"""The JSON API, under /api/v1/."""

from ninja import NinjaAPI
from ninja.operation import Operation

from memory.api import links, memories, outcomes, recalls, users, working_sets
from memory.api.auth import READ
from memory.api.failures import NO_TOKEN, StrictParser, failure, handle_failures


class _Api(NinjaAPI):
    def get_openapi_operation_id(self, operation: Operation) -> str:
        """A generated client names its functions after these. The default has the module's path in it."""
        return operation.view_func.__name__


api = _Api(
    title="EMR",
    version="1",
    description="Recall the memories that answer a question, or learn that none does.",
    urls_namespace="api",
    auth=READ,
    parser=StrictParser(),
)
handle_failures(api)
for routes in (recalls, memories, users, links, working_sets, outcomes):
    api.add_router("", routes.router)

__all__ = ["NO_TOKEN", "api", "failure"]
