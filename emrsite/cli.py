"""The `emr` console script, which is `manage.py` under another name."""

import os
import sys

from django.core.management import execute_from_command_line


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "emrsite.settings")
    # Memories are in any script, which the locale's own encoding may lack.
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    execute_from_command_line()
