"""The embedder that finds look-alikes to train on."""

from collections.abc import Callable

from memory.encoders import ENGLISH, Embedder, Family, PlainEmbedder, Vectors, load_tokenizer

Embed = Callable[[str], Vectors]


def mining_embedder(family: Family) -> Embed:
    if family is ENGLISH:
        return PlainEmbedder().embed
    embedder = Embedder(family, load_tokenizer(family))
    return lambda text: embedder.embed_query(text)[0]
