"""The ledger. Its public surface is `__all__` of the modules that docs/api.md lists."""

import os

# ONNX Runtime and the model hub's client report on their use unless told not to. They read these when they
# are imported, and every module of this package is imported after this one.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
