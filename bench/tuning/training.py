from importlib.util import find_spec

from memory.errors import UnavailableError


def tune_models(only: str | None, seed: int) -> None:
    if not all(map(find_spec, ["torch", "transformers"])):
        raise UnavailableError("Tuning needs the `train` extra: pip install -e '.[train]'")
    # Imported here, since everything else works without PyTorch.
    from bench.tuning.embedder import tune_embedder
    from bench.tuning.reader import tune_reader

    if only != "reader":
        tune_embedder(seed)
    if only != "embedder":
        tune_reader(seed)
