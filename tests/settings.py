"""The real settings, on a throwaway data folder."""

import os
from tempfile import TemporaryDirectory

_data_dir = TemporaryDirectory(prefix="emr-tests-")
os.environ["EMR_DATA_DIR"] = _data_dir.name
os.environ["DATABASE_URL"] = os.environ.get("EMR_TEST_DATABASE_URL", "")

from emrsite.settings import *  # noqa: E402, F403
from emrsite.settings import DATA_DIR, DATABASES  # noqa: E402

if not os.environ["DATABASE_URL"]:
    # A file, not memory, so that threads and the live server meet the locking that users do.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
# Or each thread's connection would outlive its test, and keep the database from being dropped.
DATABASES["default"]["CONN_MAX_AGE"] = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
