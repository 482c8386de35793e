"""What keeps the models from reading a ledger, for the pages to say."""

from memory.models import Ledger
from memory.relevance import loader_for
from memory.retrieval.engine import engine_for
from memory.retrieval.settings import Profile, settings_of

# How many of the latest memories, and of the latest queries, are looked at.
SAMPLED = 100


def start_loading(ledger: Ledger) -> None:
    settings = settings_of(ledger)
    if settings.profile == Profile.SEMANTIC:
        loader_for(settings.language).start()


def models_problem(ledger: Ledger) -> str | None:
    """Why the models that it wants are not in use: a failure, or how far their download has come."""
    settings = settings_of(ledger)
    return loader_for(settings.language).problem if settings.profile == Profile.SEMANTIC else None


def foreign_texts(ledger: Ledger) -> list[str]:
    """Of "memories" and "questions", those of which much is in a language that its models cannot read."""
    if models_problem(ledger):
        return []
    engine = engine_for(settings_of(ledger))
    latest = {
        "memories": ledger.memories.unretired().order_by("-pk").values_list("content", flat=True),
        "questions": ledger.recalls.order_by("-clock").values_list("request__query", flat=True),
    }
    # SQLite gives a query that is all digits back as a number.
    return [name for name, texts in latest.items() if engine.misses_much_of(list(map(str, texts[:SAMPLED])))]
