"""The embedder and the reader: the only code that knows ONNX."""

from memory.encoders.cores import parallel_map
from memory.encoders.embedder import DIMENSIONS, Embedder, Vectors, passage
from memory.encoders.files import EMBEDDER, READER, Tuned, download, sha256_of
from memory.encoders.network import open_tokenizer
from memory.encoders.pair import Encoders, load_encoders
from memory.encoders.plain import PlainEmbedder
from memory.encoders.prompts import Prompt, conflict_question, prompt_for
from memory.encoders.reader import Reader, Reading

__all__ = [
    "DIMENSIONS",
    "EMBEDDER",
    "READER",
    "Embedder",
    "Encoders",
    "PlainEmbedder",
    "Prompt",
    "Reader",
    "Reading",
    "Tuned",
    "Vectors",
    "conflict_question",
    "download",
    "load_encoders",
    "open_tokenizer",
    "parallel_map",
    "passage",
    "prompt_for",
    "sha256_of",
]
