"""MiniLM as others use it: full precision, default threads. For benchmarks and tuning, not for recall."""

import numpy as np
import onnxruntime

from memory.encoders.embedder import MAX_TOKENS, Vectors
from memory.encoders.files import PLAIN_EMBEDDER, download
from memory.encoders.network import open_tokenizer


class PlainEmbedder:
    def __init__(self) -> None:
        self._session = onnxruntime.InferenceSession(download(PLAIN_EMBEDDER, "onnx/model.onnx"))
        self._tokenizer = open_tokenizer(download(PLAIN_EMBEDDER, "tokenizer.json"))
        self._tokenizer.enable_truncation(MAX_TOKENS)

    def embed(self, text: str) -> Vectors:
        tokens = np.array([self._tokenizer.encode(text).ids], np.int64)
        inputs = {
            "input_ids": tokens,
            "attention_mask": np.ones_like(tokens),
            "token_type_ids": np.zeros_like(tokens),
        }
        pooled = self._session.run(None, inputs)[0][0].mean(axis=0)
        return np.asarray(pooled / np.linalg.norm(pooled))
