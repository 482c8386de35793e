"""Copies of the downloaded models, for tests that damage them or run offline."""

import shutil

from django.conf import settings

from memory.encoders import MULTILINGUAL

_NOT_ENGLISH = [
    "Xenova*",
    *(model.folder.name for model in MULTILINGUAL.models),
    *(f"*-{model.sha256['model.safetensors'][:8]}*" for model in MULTILINGUAL.models),
]


def copy_english_models(folder, *left_out):
    ignore = shutil.ignore_patterns(*_NOT_ENGLISH, *left_out)
    return shutil.copytree(settings.MODEL_DIR, folder, dirs_exist_ok=True, ignore=ignore)
