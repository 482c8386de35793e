"""Seeded random ledgers, checked against arithmetic that shares nothing with the scorer."""

import math
import random
from datetime import timedelta

import pytest

from memory.curation import link_memories
from memory.records import MemoryType
from memory.retrieval import explain, settings_of
from memory.retrieval.output.log import read_log
from memory.retrieval.output.reply import write_reply
from tests.ledgers import ask, remember

WORDS = ["relay", "kiln", "shed", "port", "fan", "disk", "oak", "gate-way", "投影仪", "the", "not"]
MEMORIES = 16


@pytest.fixture
def ledger(ledger_of_each_profile):
    return ledger_of_each_profile


def fill(ledger, seed, ages_seed, times_older=1):
    chance, ages = random.Random(seed), random.Random(ages_seed)
    for number in range(MEMORIES):
        remember(
            ledger,
            " ".join(chance.sample(WORDS, chance.randint(1, 4))),
            id=f"m{number}",
            subject=chance.choice(["", "", "", "home"]),
            type=chance.choice(list(MemoryType)),
            status=chance.choice(["draft", "verified", "verified", "archived"]),
            confidence=chance.random() ** 0.5,
            evidence=["ref"] * chance.randint(0, 7),
            age=timedelta(hours=times_older * 10 ** ages.uniform(-1, 5)),
        )
    for _ in range(4):
        source, target = chance.sample(range(MEMORIES), 2)
        link_memories(
            ledger, f"m{source}", chance.choice(["relates", "supports", "contradicts"]), f"m{target}"
        )
    return [" ".join(chance.sample([*WORDS, "unseen"], chance.randint(1, 4))) for _ in range(10)]


def recompute(node):
    values = [recompute(child) for child in node["children"]]
    value = {
        "value": lambda: node["value"],
        "sum": lambda: sum(values),
        "product": lambda: math.prod(values),
        "max": lambda: max(values),
        "min": lambda: min(values),
        "power": lambda: values[0] ** values[1],
        "ratio": lambda: values[0] / values[1],
        "logistic": lambda: 1 / (1 + math.exp(-sum(values))),
    }[node["op"]]()
    assert value == pytest.approx(node["value"])
    return value


@pytest.mark.parametrize("seed", range(3))
def test_every_tree_recomputes_to_the_ranked_value(ledger, seed):
    served = 0
    for query in fill(ledger, seed, seed):
        reply = ask(ledger, query, trajectory=["the oak shed"])
        roots = {
            f"m{number}": recompute(explain(ledger, reply.recall_id, f"m{number}").model_dump()["tree"])
            for number in range(MEMORIES)
        }
        assert [memory.activation for memory in reply.bundle] == pytest.approx([roots[i] for i in reply.ids])
        matches = [memory.activation for memory in reply.bundle if memory.via == "match"]
        assert matches == sorted(matches, reverse=True)
        served += len(matches)
    assert served


@pytest.mark.parametrize("seed", range(3))
def test_changing_ages_never_changes_what_passes(ledger, other_ledger, seed):
    def outcome(place, query):
        reply = ask(place, query, max_memories=32, expand=False)
        passed = [explain(place, reply.recall_id, f"m{number}").passed for number in range(MEMORIES)]
        # Of several that say the same, the most active is served for them all.
        folded = {other for memory in reply.bundle for other in memory.restated_by}
        return reply.verdict, {*reply.ids, *folded}, passed

    # In `semantic` the later of two values is served, so there the ages change but keep their order.
    is_semantic = settings_of(ledger).profile == "semantic"
    fill(other_ledger, seed, ages_seed=seed if is_semantic else seed + 100, times_older=7)
    for query in fill(ledger, seed, ages_seed=seed):
        assert outcome(ledger, query) == outcome(other_ledger, query)


@pytest.mark.parametrize("seed", range(3))
def test_the_log_gives_back_the_reply_and_no_bundle_holds_two_sides(ledger, seed):
    for query in fill(ledger, seed, seed):
        reply = ask(ledger, query, token_budget=12)
        assert write_reply(read_log(ledger, reply.recall_id)) == reply
        assert not any(set(conflict.memory_ids) <= set(reply.ids) for conflict in reply.conflicts)
        assert reply.abstained == (not reply.bundle)
