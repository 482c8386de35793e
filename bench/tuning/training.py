from importlib.util import find_spec

from memory.encoders import Family
from memory.errors import UnavailableError

# In the order in which they are tuned: the comparer starts from the reader.
ROLES = ("embedder", "reader", "comparer")
EPOCHS = {"english": 2}


def tune_models(family: Family, only: str | None, seed: int) -> None:
    if not all(map(find_spec, ["torch", "transformers"])):
        raise UnavailableError("Tuning needs the `train` extra: pip install -e '.[train]'")
    # Imported here, since everything else works without PyTorch.
    from bench.tuning.embedder import tune_embedder
    from bench.tuning.reader import tune_comparer, tune_reader

    for role, tune in zip(ROLES, (tune_embedder, tune_reader, tune_comparer), strict=True):
        if only in (None, role):
            tune(family, seed, EPOCHS[family.name])
