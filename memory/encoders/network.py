"""A published model with this project's adapter, built for ONNX Runtime and ready to run."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from django.conf import settings
from numpy.typing import NDArray
from tokenizers import Tokenizer

from memory.encoders.files import Tuned, download, sha256_of

logger = logging.getLogger(__name__)

# Raise it when `graph` changes, so that what an earlier version built, or embedded, is not reused.
GRAPH_VERSION = 2


class Network:
    def __init__(self, model: Tuned) -> None:
        published, adapter = model.sha256["model.safetensors"][:8], sha256_of(model.adapter)[:16]
        self.name = f"{model.role}-{GRAPH_VERSION}-{published}-{adapter}"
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

    def run(self, tokens: Sequence[int], kept: Sequence[int] | None = None) -> NDArray[np.float32]:
        """A row for each kept token. One sequence a run: in a batch, quantising lets each sway the others."""
        positions = np.arange(len(tokens), dtype=np.int64)
        inputs = {
            "tokens": np.array([tokens], np.int64),
            "positions": positions[None],
            "kept": positions if kept is None else np.array(kept, np.int64),
        }
        return np.asarray(self._session.run(None, inputs)[0][0])


def open_tokenizer(path: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(path))
    # The published files pad every text to a fixed length, which costs five times the work.
    tokenizer.no_padding()
    tokenizer.no_truncation()
    # "<s>" in a user's text is text, not the model's marker.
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
