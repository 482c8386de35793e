"""A published model with this project's changes, ready to run in ONNX Runtime."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime
from django.conf import settings
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file
from tokenizers import Tokenizer

from memory.encoders.building import Tensors, build_tensors, build_vocabulary
from memory.encoders.files import Tuned, download, sha256_of

logger = logging.getLogger(__name__)

# Raise it when the graphs or `building` change, so that what was built, or embedded, before is not reused.
GRAPH_VERSION = 3


class Output(NamedTuple):
    # The head's logits for the whole text.
    logits: NDArray[np.float32]
    # One for each kept token.
    rows: NDArray[np.float32]


class Network:
    def __init__(self, model: Tuned) -> None:
        self.name = _name_of(model)
        vocabulary, tensors = _files_of(model)
        _ensure(vocabulary, model, lambda published: np.save(vocabulary, build_vocabulary(model, published)))
        _ensure(tensors, model, lambda published: save_file(build_tensors(model, published), tensors))
        # It is most of a model. Mapped, it takes memory only for the words in use, and only once.
        self._vocabulary = np.asarray(np.load(vocabulary, mmap_mode="r"))
        weights = load_file(tensors)
        self._positions, self._segments = weights.pop("positions"), weights.pop("segments")
        self._session = _open_session(model.graph, weights)

    def run(self, tokens: Sequence[int], segments: Sequence[int], kept: Sequence[int]) -> Output:
        """One sequence a run, because in a quantised batch each sequence would affect the others."""
        words = self._vocabulary.take(tokens)
        places = self._positions[: len(tokens)] + self._segments.take(segments, axis=0)
        inputs = {
            "embedded": (words["levels"] * words["scale"] + places)[None],
            "kept": np.array(kept, np.int64),
        }
        logits, rows = self._session.run(None, inputs)
        return Output(logits[0, 0], rows[0])


def is_built(model: Tuned) -> bool:
    return all(path.with_suffix(".sha256").exists() for path in _files_of(model))


def open_tokenizer(path: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(path))
    # The published files pad every text to a fixed length, which costs five times the work.
    tokenizer.no_padding()
    tokenizer.no_truncation()
    # "[SEP]" in a user's text is text, not the model's marker.
    tokenizer.encode_special_tokens = True
    return tokenizer


def _version_of(model: Tuned) -> str:
    return f"{GRAPH_VERSION}-{model.sha256['model.safetensors'][:8]}"


def _name_of(model: Tuned) -> str:
    return f"{model.role}-{_version_of(model)}-{sha256_of(model.changes)[:16]}"


def _files_of(model: Tuned) -> tuple[Path, Path]:
    folder = settings.MODEL_DIR
    return folder / f"vocabulary-{_version_of(model)}.npy", folder / f"{_name_of(model)}.tensors"


def _ensure(path: Path, model: Tuned, write: Callable[[Path], None]) -> None:
    """Build the file from the published weights, if it is missing or damaged."""
    checksum = path.with_suffix(".sha256")
    if not (path.exists() and checksum.exists() and checksum.read_bytes() == sha256_of(path).encode()):
        published = download(model, "model.safetensors")
        logger.info("Building %s", path)
        # Writing over it would crash a process that has it mapped.
        path.unlink(missing_ok=True)
        write(published)
        checksum.write_text(sha256_of(path))


def _open_session(graph: Path, weights: Tensors) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    values = [onnxruntime.OrtValue.ortvalue_from_numpy(one) for one in weights.values()]
    options.add_external_initializers(list(weights), values)
    return onnxruntime.InferenceSession(
        graph.read_bytes(),
        options,
        providers=["CPUExecutionProvider"],
        # The fused operator takes four times as long as the two that it replaces.
        disabled_optimizers=["SkipLayerNormFusion"],
    )
