"""The embedder and the reader: the only code that knows ONNX."""

from memory.encoders.cores import parallel_map
from memory.encoders.embedder import DIMENSIONS, Embedder, QueryKind, Vectors, passage
from memory.encoders.files import ENGLISH, Family, Tuned, download, sha256_of
from memory.encoders.network import open_tokenizer
from memory.encoders.pair import Encoders, load_encoders
from memory.encoders.plain import PlainEmbedder
from memory.encoders.prompts import Prompt, comparison, prompt_for
from memory.encoders.reader import CONFLICTING, LOGITS, Reader, Reading, Relation
from memory.encoders.weights import load_changes, save_changes

__all__ = [
    "CONFLICTING",
    "DIMENSIONS",
    "ENGLISH",
    "LOGITS",
    "Embedder",
    "Encoders",
    "Family",
    "PlainEmbedder",
    "Prompt",
    "QueryKind",
    "Reader",
    "Reading",
    "Relation",
    "Tuned",
    "Vectors",
    "comparison",
    "download",
    "load_changes",
    "load_encoders",
    "open_tokenizer",
    "parallel_map",
    "passage",
    "prompt_for",
    "save_changes",
    "sha256_of",
]
