"""Each token's allowance of requests. It is counted in the database, so it holds across servers."""

import math
import re
from datetime import timedelta

from django.conf import settings
from django.db.models import Case, F, Q, Value, When
from django.utils import timezone

from memory.errors import InvalidError, RateLimitedError
from memory.models import Token

_RATE = re.compile(r"([1-9][0-9]{0,8})/(s|sec|second|m|min|minute|h|hour|d|day)")
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400}


def parse_rate(rate: str) -> tuple[int, timedelta]:
    if not (match := _RATE.fullmatch(rate)):
        raise InvalidError(f"rate_limit: {rate!r} should be a count per s, m, h or d, such as 600/m.")
    return int(match[1]), timedelta(seconds=_SECONDS[match[2][0]])


def count_request(token: Token) -> None:
    rate = token.rate_limit or settings.API_RATE_LIMIT
    if not rate:
        return
    (allowed, period), now = parse_rate(rate), timezone.now()
    stored = Token.objects.filter(pk=token.pk)
    lapsed = Q(window_start=None) | Q(window_start__lte=now - period)
    # One conditional update, so that simultaneous requests cannot both take the last place.
    if not stored.filter(lapsed | Q(window_count__lt=allowed)).update(
        window_count=Case(When(lapsed, then=Value(1)), default=F("window_count") + 1),
        window_start=Case(When(lapsed, then=Value(now)), default=F("window_start")),
    ):
        opens = (stored.get().window_start or now) + period
        raise RateLimitedError(f"This token is limited to {rate}.", math.ceil((opens - now).total_seconds()))
