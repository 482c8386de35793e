"""The real settings, on a throwaway data folder."""

import os
from tempfile import TemporaryDirectory

_data_dir = TemporaryDirectory(prefix="emr-tests-")
os.environ["EMR_DATA_DIR"] = _data_dir.name
os.environ.pop("DATABASE_URL", None)

from emrsite.settings import *  # noqa: E402, F403
from emrsite.settings import DATA_DIR, DATABASES  # noqa: E402

# A file, not memory, so that threads and the live server meet the locking that users do.
DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
