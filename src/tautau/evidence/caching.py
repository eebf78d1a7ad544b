"""The evidence cache. Each entry starts with its own digest, so a damaged one is made again."""

import contextlib
from hashlib import sha256
from pathlib import Path

from tautau.files import appearing, cache_folder

FOLDER = "evidence-1"  # with the version of this format
_CHECK = sha256().digest_size


def has(key: str) -> bool:
    return _path(key).is_file()


def load(key: str) -> bytes | None:
    try:
        stored = _path(key).read_bytes()
    except OSError:
        return None
    data = stored[_CHECK:]
    return data if sha256(data).digest() == stored[:_CHECK] else None


def save(key: str, data: bytes) -> None:
    """A cache that cannot be written only costs time."""
    with contextlib.suppress(OSError), appearing(_path(key), contested=True) as partial:
        partial.touch(0o600)  # it may tell a private seed's facts
        partial.write_bytes(sha256(data).digest() + data)


def _path(key: str) -> Path:
    return cache_folder() / FOLDER / sha256(key.encode()).hexdigest()
