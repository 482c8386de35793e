"""Where the models come from. Revisions and hashes are pinned, because the gate is fitted to these bytes."""

import hashlib
import logging
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings

from memory.errors import UnavailableError

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class PublishedModel:
    repository: str
    revision: str
    sha256: dict[str, str]

    @property
    def folder(self) -> Path:
        return settings.MODEL_DIR / self.repository.replace("/", "--")


@dataclass(frozen=True)
class Tuned(PublishedModel):
    """A six-layer BERT or RoBERTa, and how to read its weights."""

    role: str
    prefix: str
    epsilon: float
    # RoBERTa keeps its first two positions for padding.
    first_position: int
    layers: int = 6
    heads: int = 12

    @property
    def adapter(self) -> Path:
        """What `tune_models` taught it, as low-rank additions to the published weights."""
        return Path(__file__).with_name("adapters") / f"{self.role}.safetensors"


EMBEDDER = Tuned(
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    {
        "model.safetensors": "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
        "tokenizer.json": "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
    },
    role="embedder",
    prefix="",
    epsilon=1e-12,
    first_position=0,
)
PLAIN_EMBEDDER = PublishedModel(
    "Xenova/all-MiniLM-L6-v2",
    "751bff37182d3f1213fa05d7196b954e230abad9",
    {
        "onnx/model.onnx": "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e",
        "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    },
)
READER = Tuned(
    "deepset/tinyroberta-squad2",
    "12b287c9df677e28b07f0a023850dba68c997dbf",
    {
        "model.safetensors": "39955cbf5f636762a2ef642b718c8c6e172d153c94a13de40b37efd00822cd80",
        "tokenizer.json": "33465117406b9007673e8ba283f7f1383d9b5094df947481af60eec94ed7d7bd",
    },
    role="reader",
    prefix="roberta.",
    epsilon=1e-5,
    first_position=2,
)


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def download(source: PublishedModel, name: str) -> Path:
    """The file's path, downloading it first if it is missing or damaged."""
    path = source.folder / name
    if path.exists() and sha256_of(path) == source.sha256[name]:
        return path
    # Imported here: it is slow to import, and most starts download nothing.
    from huggingface_hub import hf_hub_download

    fault = "is not the pinned file" if path.exists() else "is missing"
    logger.info("Downloading %s from %s to %s", name, source.repository, source.folder)
    try:
        hf_hub_download(
            source.repository,
            name,
            revision=source.revision,
            local_dir=source.folder,
            force_download=path.exists(),
        )
    except Exception as error:  # The hub passes on whatever its HTTP client and the disk raise.
        raise UnavailableError(f"{path} {fault} and could not be downloaded: {error}") from error
    if sha256_of(path) != source.sha256[name]:
        raise UnavailableError(f"{path} does not have the pinned SHA-256, even after downloading it.")
    return path
