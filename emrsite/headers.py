from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

POLICY = "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
# Swagger UI draws its icons from data URLs and sets styles inline. Its scripts stay restricted.
API_DOCS_POLICY = f"{POLICY}; img-src 'self' data:; style-src 'self' 'unsafe-inline'"

Handler = Callable[[HttpRequest], HttpResponse]


def content_security_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response["Content-Security-Policy"] = API_DOCS_POLICY if request.path == "/api/v1/docs" else POLICY
        return response

    return middleware
