"""What the official data is: a commit, and the hash of each part of it that tautau reads."""

import hashlib
from pathlib import Path

from tautau.files import cache_folder, read_text, read_toml

_PINNED = read_toml(Path(__file__).with_suffix(".toml"))
SOURCE: str = _PINNED["source"]
COMMIT: str = _PINNED["commit"]
PINS: dict[str, str] = _PINNED["sha256"]  # by path in the checkout


def kept_folder() -> Path:
    """Where `tautau data fetch` keeps its copy, laid out as the checkout is."""
    return cache_folder() / f"tau2-bench-{COMMIT[:7]}"


def texts(path: Path) -> dict[str, str]:
    """A folder's files by relative name, or a file as ".". A BOM and CRLF make no difference."""
    files = [path] if path.is_file() else (p for p in path.rglob("[!.]*") if p.is_file())
    return {file.relative_to(path).as_posix(): read_text(file) for file in files}


def fingerprint(path: Path) -> str | None:
    """None if nothing is there."""
    hashes = {name: _sha256(text) for name, text in texts(path).items()}
    if "." in hashes or not hashes:
        return hashes.get(".")
    return _sha256("".join(f"{hashes[name]}  {name}\n" for name in sorted(hashes)))


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
