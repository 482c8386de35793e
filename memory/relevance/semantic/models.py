"""A family's models with their gate, checked against each other."""

from dataclasses import dataclass

from memory.encoders import Embedder, Encoders, Family, Reader, load_encoders
from memory.errors import UnavailableError
from memory.relevance.semantic.gate import FittedGate, Reference, load_gate

# Processors round the quantised reader differently; a wrong model or a broken kernel is off by far more.
COSINE_TOLERANCE, MARGIN_TOLERANCE = 0.01, 1.0


@dataclass(frozen=True)
class Models(Encoders):
    gate: FittedGate


def measure_reference(embedder: Embedder, reader: Reader, question: str, text: str) -> Reference:
    asked, stored = embedder.embed([question, text])
    margin = reader.read(question, "", text).answers
    return Reference(
        question=question, text=text, cosine=round(float(asked @ stored), 3), margin=round(margin, 2)
    )


def load_models(family: Family) -> Models:
    encoders, gate = load_encoders(family), load_gate(family)
    embedder, reader, expected = encoders.embedder, encoders.reader, gate.reference
    if (embedder.name, reader.name) != (gate.embedder.name, gate.reader.name):
        raise UnavailableError("The gate was fitted to other models than these. Run fit_gate.")
    got = measure_reference(embedder, reader, expected.question, expected.text)
    if (
        abs(got.cosine - expected.cosine) > COSINE_TOLERANCE
        or abs(got.margin - expected.margin) > MARGIN_TOLERANCE
    ):
        raise UnavailableError(
            f"The models score the reference pair {got.cosine} and {got.margin}, "
            f"where the gate expects {expected.cosine} and {expected.margin}."
        )
    return Models(embedder, reader, gate)
