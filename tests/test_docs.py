import importlib
import re

import pytest

from memory.retrieval import RecallSettings
from tests.processes import ROOT


def doc(name):
    return (ROOT / "docs" / name).read_text()


@pytest.mark.parametrize(
    "module",
    ["memory.retrieval", "memory.curation", "memory.agent", "memory.conversations", "memory.transfer"],
)
def test_the_documented_python_surface_is_the_real_one(module):
    [row] = [line for line in doc("api.md").splitlines() if line.startswith(f"| `{module}`")]
    assert set(re.findall(r"`(\w+)`", row)) == set(importlib.import_module(module).__all__)


def test_the_python_example_runs(db):
    exec(re.search(r"```python\n(.*?)```", doc("api.md"), re.DOTALL)[1], {})


def test_the_documented_defaults_are_the_real_ones():
    rows = re.findall(
        r"^\| `(\w+)` \| `?([\w.]+)`? \|", doc("recall.md").partition("## Settings")[2], re.MULTILINE
    )
    assert {name: value.lower() for name, value in rows} == {
        name: str(value).lower() for name, value in RecallSettings()
    }
