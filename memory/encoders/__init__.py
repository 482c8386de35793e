"""The embedder and the reader: the only code that runs ONNX."""

from memory.encoders.building import Tensors, build_tensors
from memory.encoders.cores import parallel_map
from memory.encoders.embedder import DIMENSIONS, Embedder, QueryKind, Vectors, passage
from memory.encoders.files import (
    ENGLISH,
    FAMILIES,
    MULTILINGUAL,
    Family,
    Tuned,
    download,
    family_for,
    sha256_of,
)
from memory.encoders.network import open_tokenizer
from memory.encoders.pair import Encoders, are_built, load_encoders, load_tokenizer
from memory.encoders.plain import PlainEmbedder
from memory.encoders.prompts import Prompt, comparison, prompt_for
from memory.encoders.reader import CONFLICTING, LOGITS, Reader, Reading, Relation
from memory.encoders.weights import load_changes, save_changes

__all__ = [
    "CONFLICTING",
    "DIMENSIONS",
    "ENGLISH",
    "FAMILIES",
    "LOGITS",
    "MULTILINGUAL",
    "Embedder",
    "Encoders",
    "Family",
    "PlainEmbedder",
    "Prompt",
    "QueryKind",
    "Reader",
    "Reading",
    "Relation",
    "Tensors",
    "Tuned",
    "Vectors",
    "are_built",
    "build_tensors",
    "comparison",
    "download",
    "family_for",
    "load_changes",
    "load_encoders",
    "load_tokenizer",
    "open_tokenizer",
    "parallel_map",
    "passage",
    "prompt_for",
    "save_changes",
    "sha256_of",
]
