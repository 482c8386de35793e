import secrets
from pathlib import Path

from filelock import FileLock


def load_or_create_secret(data_dir: Path) -> str:
    path = data_dir / "secret"
    try:
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Processes that start together must agree on one secret.
        with FileLock(data_dir / "secret.lock"):
            path.touch(mode=0o600)
            if not path.read_text():
                path.write_text(secrets.token_urlsafe(50))
            return path.read_text().strip()
    except OSError as error:
        raise SystemExit(
            f"Cannot use the data folder {data_dir}: {error.strerror}. Set EMR_DATA_DIR to a writable folder."
        ) from error
