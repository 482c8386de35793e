"""Shorthands for filling and asking a ledger."""

import json
from datetime import timedelta

from django.utils import timezone

from memory.curation import MemoryChanges, NewMemory, Reinforcing, add_memory, edit_memory, reinforce
from memory.retrieval import RecallRequest, recall

TRUSTED = {"status": "verified", "confidence": 0.9}


def write(ledger, content, age=timedelta(), **fields):
    fields.setdefault("created_at", timezone.now() - age)
    return add_memory(ledger, NewMemory.parse({"content": content, **fields}))


def remember(ledger, content, **fields):
    return write(ledger, content, **fields).memory


def edit(ledger, memory, **changes):
    return edit_memory(ledger, memory.id, MemoryChanges.parse(changes)).memory


def stored(ledger, memory_id):
    return ledger.memories.named(memory_id).record()


def ask(ledger, query, **options):
    return recall(ledger, RecallRequest.parse({"query": query, **options}))


def succeed(ledger, outcome_id, *memory_ids):
    outcome = {"signal": "positive", "outcome_id": outcome_id}
    return reinforce(ledger, Reinforcing.parse({"memory_ids": memory_ids, "outcome": outcome}))


def write_jsonl(path, *rows):
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), encoding="utf-8")
    return path
