from importlib.util import find_spec

from bench.tuning.schedule import SCHEDULES
from memory.encoders import Family
from memory.errors import UnavailableError

# In the order in which they are tuned: the embedder finds the reader's distractors in other languages, and
# the comparer starts from the reader. `Family.models` has the same order.
ROLES = ("embedder", "reader", "comparer")


def tune_models(family: Family, only: str | None, seed: int) -> None:
    if not all(map(find_spec, ["onnx", "torch", "transformers"])):
        raise UnavailableError("Tuning needs the `train` extra: pip install -e '.[train]'")
    # Imported here, since everything else works without PyTorch.
    from bench.tuning.embedder import tune_embedder
    from bench.tuning.graph import build_graph
    from bench.tuning.reader import tune_comparer, tune_reader

    for model, tune in zip(family.models, (tune_embedder, tune_reader, tune_comparer), strict=True):
        if only in (None, model.role):
            tune(family, seed, SCHEDULES[family])
            model.graph.write_bytes(build_graph(model))
