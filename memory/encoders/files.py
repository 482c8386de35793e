"""Where the models come from. Revisions and hashes are pinned, because the gate is fitted to these bytes."""

import hashlib
import logging
from contextlib import suppress
from dataclasses import dataclass, replace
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
    """A published BERT or RoBERTa model that this project has tuned."""

    family: str
    role: str
    # What the names of its encoder's weights start with.
    prefix: str
    # The layer that sums a text up from its first token.
    pooler: str
    # A reranker's layer that gives its search score.
    score_head: str = ""
    layers: int = 6
    heads: int = 12
    epsilon: float = 1e-12
    first_position: int = 0

    @property
    def changes(self) -> Path:
        """The file of what `tune_models` added to the published weights."""
        return Path(__file__).with_name("tuned") / self.family / f"{self.role}.npz"

    @property
    def graph(self) -> Path:
        """Its ONNX graph, which names its weights and holds none."""
        return self.changes.with_suffix(".onnx")


@dataclass(frozen=True, eq=False)
class Family:
    """Models that work together, and have one gate."""

    embedder: Tuned
    reader: Tuned
    # Of its download.
    megabytes: int

    @property
    def name(self) -> str:
        return self.reader.family

    @property
    def comparer(self) -> Tuned:
        """The reader, tuned further on pairs of memories. One set of weights for both abstained less well."""
        return replace(self.reader, role="comparer")

    @property
    def models(self) -> tuple[Tuned, Tuned, Tuned]:
        return self.embedder, self.reader, self.comparer

    @property
    def downloaded_megabytes(self) -> int:
        """It counts the hub's unfinished files too, so any process can tell how far another has come."""
        files = (file for model in (self.embedder, self.reader) for file in model.folder.rglob("*"))
        size = 0
        for file in files:
            # A file is renamed when it is finished.
            with suppress(FileNotFoundError):
                size += file.stat().st_size
        return min(size // 10**6, self.megabytes)


ENGLISH = Family(
    Tuned(
        "sentence-transformers/all-MiniLM-L6-v2",
        "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        {
            "model.safetensors": "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
            "tokenizer.json": "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
        },
        family="english",
        role="embedder",
        prefix="",
        pooler="pooler.dense",
    ),
    Tuned(
        "cross-encoder/ms-marco-MiniLM-L6-v2",
        "233902d25c440f23af6f7d6e94d2946bac0bee0a",
        {
            "model.safetensors": "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae",
            "tokenizer.json": "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66",
        },
        family="english",
        role="reader",
        prefix="bert.",
        pooler="bert.pooler.dense",
        score_head="classifier",
    ),
    megabytes=180,
)
MULTILINGUAL = Family(
    Tuned(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        {
            "model.safetensors": "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
            "tokenizer.json": "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
        },
        family="multilingual",
        role="embedder",
        prefix="",
        pooler="pooler.dense",
        layers=12,
    ),
    Tuned(
        "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
        "1427fd652930e4ba29e8149678df786c240d8825",
        {
            "model.safetensors": "5daeca2481a76b5976a2bdc32f0a78532b6716da4f8cd3ff59460ef8d2f359b4",
            "tokenizer.json": "62c24cdc13d4c9952d63718d6c9fa4c287974249e16b7ade6d5a85e7bbb75626",
        },
        family="multilingual",
        role="reader",
        prefix="roberta.",
        pooler="classifier.dense",
        score_head="classifier.out_proj",
        layers=12,
        epsilon=1e-5,
        first_position=2,
    ),
    megabytes=960,
)
FAMILIES = (ENGLISH, MULTILINGUAL)
PLAIN_EMBEDDER = PublishedModel(
    "Xenova/all-MiniLM-L6-v2",
    "751bff37182d3f1213fa05d7196b954e230abad9",
    {
        "onnx/model.onnx": "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e",
        "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    },
)


def family_for(language: str) -> Family:
    return ENGLISH if language == ENGLISH.name else MULTILINGUAL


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
