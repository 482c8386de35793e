"""The `emr` console script, which is `manage.py` under another name."""

import os
import sys

from django.core.management import execute_from_command_line


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "emrsite.settings")
    # Memories can hold any Unicode text, which the locale's encoding may be unable to print.
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    execute_from_command_line()
