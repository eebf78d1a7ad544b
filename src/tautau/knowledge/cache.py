"""Vectors on disk, so that documents are embedded once for each model."""

import fcntl
import hashlib
import io
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tautau.files import cache_folder
from tautau.world.data import digest

VERSION = 1
Vectors = NDArray[np.float32]
_SUM = hashlib.sha256().digest_size


def cached(key: object, build: Callable[[], Vectors]) -> Vectors:
    """A damaged file is built again. Where nothing can be written, nothing is kept."""
    name = digest([VERSION, key])
    path = cache_folder() / "indexes" / f"{name}.vectors"
    with _alone(path.with_suffix(".lock")):
        with suppress(OSError, ValueError):
            kept = path.read_bytes()
            if kept[:_SUM] == _checksum(name, kept[_SUM:]):
                vectors: Vectors = np.load(io.BytesIO(kept[_SUM:]))
                return vectors
        np.save(data := io.BytesIO(), vectors := build())
        with suppress(OSError):
            path.write_bytes(_checksum(name, data.getvalue()) + data.getvalue())
        return vectors


def _checksum(name: str, data: bytes) -> bytes:
    return hashlib.sha256(name.encode() + data).digest()


@contextmanager
def _alone(path: Path) -> Iterator[None]:
    """Processes that start together wait for the first, and do not each pay for the index."""
    with ExitStack() as stack:
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            fcntl.flock(stack.enter_context(path.open("w")), fcntl.LOCK_EX)
        yield
