"""Whether reading a file stays linear in the length of one cell or line."""

from contextlib import suppress
from functools import partial
from timeit import repeat

from memory.errors import InvalidError
from memory.transfer import ImportFile, ImportOptions, check_files

LENGTHS = (20_000, 200_000)
# The file's name, its text around the long part, and what that part repeats.
_FILES = {
    "digits in a confidence cell": ("a.csv", "content,confidence\nOne,{}x\nTwo,1\n", "1"),
    "quotation marks in a tags cell": ("a.csv", "content,tags\nOne,[{}]\n", "' "),
    "spaces in a bullet": ("a.md", "- One{}two\n", " "),
    "brackets in a bullet": ("a.md", "- {}\n", "[a]("),
    "open tags in a paragraph": ("a.md", "One {}\n", "<del><!-- "),
    "words in a paragraph": ("a.md", "{}\n", "one two "),
}


def measure_long_texts() -> dict[str, float]:
    """For each, how many times longer ten times the text takes."""
    ratios = {}
    for label, (name, around, repeated) in _FILES.items():
        texts = (around.format(repeated * (length // len(repeated))) for length in LENGTHS)
        short, long = (min(repeat(partial(_read, name, text), number=1, repeat=3)) for text in texts)
        ratios[label] = long / short
    return ratios


def _read(name: str, text: str) -> None:
    with suppress(InvalidError):
        check_files([ImportFile(name, text.encode())], None, ImportOptions())
