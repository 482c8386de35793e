"""Each token's allowance of requests. It is counted in the database, so it holds across servers."""

import math

from django.conf import settings
from django.db.models import Case, F, Q, Value, When
from django.utils import timezone

from memory.errors import RateLimitedError
from memory.models import Token, parse_rate


def count_request(token: Token) -> None:
    rate = token.rate_limit or settings.API_RATE_LIMIT
    if not rate:
        return
    (allowed, period), now = parse_rate(rate), timezone.now()
    stored = Token.objects.filter(pk=token.pk)
    lapsed = Q(window_start=None) | Q(window_start__lte=now - period)
    # Checking and counting in one UPDATE stops simultaneous requests from exceeding the limit.
    if not stored.filter(lapsed | Q(window_count__lt=allowed)).update(
        window_count=Case(When(lapsed, then=Value(1)), default=F("window_count") + 1),
        window_start=Case(When(lapsed, then=Value(now)), default=F("window_start")),
    ):
        opens = (stored.get().window_start or now) + period
        raise RateLimitedError(f"This token is limited to {rate}.", math.ceil((opens - now).total_seconds()))
