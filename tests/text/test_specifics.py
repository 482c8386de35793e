import pytest

from memory.text.specifics import unsupported_specifics

SOURCES = [
    "llm-gateway runs on osprey (10.0.0.12:8471) with three nodes; see https://wiki.example/ops/gateway.",
    "Backups start at 02:00 and 04:30 on 14 March, cost 1,200 euros, take 5 GB and are kept for 90 days.",
    "Write to ops@example.org. 端口是7001",
]


@pytest.mark.parametrize(
    "text",
    [
        "LLM-Gateway listens on port 8471.",
        "Use osprey:8471, or `10.0.0.12`.",
        "It has 3 nodes, i.e. three, in a well-known place.",
        "1. They start at 2:00 on the 14th.\n2. They cost 1200.",
        "A 5GB file with 90-day retention.",
        "See https://wiki.example/ops/gateway or ops@example.org.",
        "它的端口是7001。",
    ],
)
def test_what_the_sources_say_in_another_form_is_supported(text):
    assert unsupported_specifics(text, SOURCES) == []


@pytest.mark.parametrize(
    "invented",
    [
        *["847", "84710", "8080", "10.0.0.1", "10.0.0.12:8080", "falcon:8471", "02:30", "four", "5TB", "-5"],
        *["api-gateway", "OPENAI_API_KEY", "gatewayPort", "v2.1", "12,000", "admin@example.org", "1.200"],
        *["https://wiki.example/ops/keys", "osprey.internal", "30", "localhost"],
    ],
)
def test_an_invented_specific_is_flagged(invented):
    assert unsupported_specifics(f"On osprey it is {invented}, I think.", SOURCES) == [invented]


def test_numbers_in_other_forms():
    assert unsupported_specifics("Twenty-five run 2.1 for $5.00.", ["25 hosts, v2.1, $5"]) == []
    assert unsupported_specifics("Port:\n80. It is open.", SOURCES) == ["80"]


def test_a_plain_word_counts_only_as_code():
    assert unsupported_specifics("Try falcon, or `kestrel`.", SOURCES) == ["kestrel"]
