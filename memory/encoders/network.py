"""A published model with this project's changes, built for ONNX Runtime and ready to run."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime
from django.conf import settings
from numpy.typing import NDArray
from tokenizers import Tokenizer

from memory.encoders.files import Tuned, download, sha256_of

logger = logging.getLogger(__name__)

# Raise it when `graph` changes, so that what an earlier version built, or embedded, is not reused.
GRAPH_VERSION = 3


class Output(NamedTuple):
    # The head's logits for the whole text.
    logits: NDArray[np.float32]
    # One for each kept token.
    rows: NDArray[np.float32]


class Network:
    def __init__(self, model: Tuned) -> None:
        published, changes = model.sha256["model.safetensors"][:8], sha256_of(model.changes)[:16]
        self.name = f"{model.role}-{GRAPH_VERSION}-{published}-{changes}"
        self._first_position = model.first_position
        self.tokenizer = open_tokenizer(download(model, "tokenizer.json"))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            _built(model, settings.MODEL_DIR / f"{self.name}.onnx"),
            options,
            providers=["CPUExecutionProvider"],
            # The fused operator takes four times as long as the two that it replaces.
            disabled_optimizers=["SkipLayerNormFusion"],
        )

    def run(self, tokens: Sequence[int], segments: Sequence[int], kept: Sequence[int]) -> Output:
        """One sequence a run, because in a quantised batch each sequence would affect the others."""
        inputs = {
            "tokens": np.array([tokens], np.int64),
            "positions": np.arange(len(tokens), dtype=np.int64)[None] + self._first_position,
            "segments": np.array([segments], np.int64),
            "kept": np.array(kept, np.int64),
        }
        logits, rows = self._session.run(None, inputs)
        return Output(logits[0, 0], rows[0])


def open_tokenizer(path: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(path))
    # The published files pad every text to a fixed length, which costs five times the work.
    tokenizer.no_padding()
    tokenizer.no_truncation()
    # "[SEP]" in a user's text is text, not the model's marker.
    tokenizer.encode_special_tokens = True
    return tokenizer


def _built(model: Tuned, path: Path) -> Path:
    checksum = path.with_suffix(".sha256")
    if not (path.exists() and checksum.exists() and checksum.read_bytes() == sha256_of(path).encode()):
        # Imported here: `onnx` is needed once, and would hold on to memory in every process.
        from memory.encoders.graph import build_graph

        weights = download(model, "model.safetensors")
        logger.info("Building %s", path)
        path.write_bytes(build_graph(model, weights))
        checksum.write_text(sha256_of(path))
    return path
