"""A small ledger to try the product on."""

from pathlib import Path

from memory.curation import find_ledger
from memory.models import Ledger
from memory.transfer import import_memories

NAME = "demo"
# Each question with what it shows.
QUESTIONS = {
    "Where does llm-gateway run, and on which port?": "a four-month-old fact, with a linked memory",
    "How often do employees get a new computer?": "a paraphrase with no word in common",
    "Schedule the next release for Friday evening": "a task, which gets what it must respect",
    "What do you know about Imani?": "an overview",
    "When do the database backups start?": "two verified memories in dispute",
    "How long are application logs kept?": "a verified memory overrules a draft",
    "When is Imani's birthday?": "a near miss: only someone else's is stored",
    "What is a good pizza dough recipe?": "nothing at all",
}


def load_demo() -> None:
    if find_ledger(NAME) is None:
        import_memories(Path(__file__).with_name("memories.jsonl"), NAME, embed=False, by="demo")


def suggestions(ledger: Ledger) -> dict[str, str]:
    return QUESTIONS if ledger.name == NAME else {}
