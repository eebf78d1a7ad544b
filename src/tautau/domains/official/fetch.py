"""Bringing the official data into the user's cache. Only what matches its pin is kept."""

import io
import os
import re
import shutil
import subprocess
import tarfile
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from tautau.domains.official.pins import COMMIT, PINS, SOURCE, fingerprint, kept_folder, texts
from tautau.errors import InputError, TautauError
from tautau.models.keys import redact

_URL = re.compile(r"(https?|ssh|git|file)://|\w[\w.-]*@[\w.-]+:", re.I)
GIT_SECONDS = 1800


def fetch(source: str | None, commit: str = COMMIT, pins: Mapping[str, str] = PINS) -> list[str]:
    """Add what the source has and the cache lacks. Returns the parts that are still lacking.

    The source is a git URL, a repository that holds the commit, a checkout or its data folder.
    """
    kept = kept_folder()
    wanted = [name for name in pins if fingerprint(kept / name) != pins[name]]
    if not wanted:
        return []
    source = source or SOURCE
    try:
        kept.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=kept.parent) as spare:
            places = _obtain(source, commit, wanted, Path(spare, "checkout"))
            found = {name: mark for name in wanted if (mark := fingerprint(places[name]))}
            if wrong := [name for name in found if found[name] != pins[name]]:
                more = f" (and {len(wrong) - 1} more)" * (len(wrong) > 1)
                raise InputError(
                    f"{redact(source, {})}: {wrong[0]}{more} is not as it is at the pinned commit "
                    f"{commit[:7]}. Nothing was kept. To use changed data, give --data-dir."
                )
            for name in found:
                _keep(places[name], Path(spare, "part"), kept / name)
    except OSError as error:
        raise InputError(f"{error.filename or kept}: {error.strerror}") from error
    return [name for name in wanted if name not in found]


def differences(data: Path) -> dict[str, str]:
    """The parts of a data folder that are "missing" or "changed"."""
    parts = {n.removeprefix("data/"): pin for n, pin in PINS.items() if n.startswith("data/")}
    marks = {name: fingerprint(data / name) for name in parts}
    return {n: "changed" if mark else "missing" for n, mark in marks.items() if mark != parts[n]}


def _obtain(source: str, commit: str, wanted: list[str], spare: Path) -> dict[str, Path]:
    """Where each wanted part can be read, if the source has it."""
    spare.mkdir()
    folder = Path(source).expanduser()
    if _URL.match(source):
        _download(source, commit, wanted, spare)
    elif not folder.is_dir():
        raise InputError(f"--from is {redact(source, {})}, which is no folder and no git URL.")
    elif _holds(folder, commit):
        _unpack(folder, commit, wanted, spare)
    else:
        near = (folder / "data", folder, *folder.resolve().parents[:3])
        data = next((place for place in near if (place / "tau2/domains").is_dir()), None)
        if data is None:
            raise InputError(
                f"{folder} holds neither the commit {commit[:7]} nor a folder data/tau2/domains."
            )
        checkout = data.resolve().parent
        inside = {name: data / name.removeprefix("data/") for name in wanted}
        return {
            n: p if n.startswith("data/") or p.exists() else checkout / n for n, p in inside.items()
        }
    return {name: spare / name for name in wanted}


def _download(url: str, commit: str, wanted: list[str], folder: Path) -> None:
    """Only these paths of the one commit: the whole repository is many times their size."""
    if shutil.which("git") is None:
        raise InputError("Fetching from a URL needs git. Install it, or give --from FOLDER.")
    for words in (
        ("init", "-q"),
        ("remote", "add", "origin", url),
        ("sparse-checkout", "set", "--no-cone", *(f"/{name}" for name in wanted)),
        ("fetch", "-q", "--depth=1", "--filter=blob:none", "origin", commit),
        ("checkout", "-q", commit),
    ):
        done = _git(folder, *words)
        if done.returncode:
            said = done.stderr.decode(errors="replace").strip()
            raise TautauError(
                redact(f"git could not get {commit[:7]} from {url}: {said}", {})
                + "\nWith no network, copy a checkout here and give it as --from FOLDER."
            )


def _holds(folder: Path, commit: str) -> bool:
    is_repository = (folder / ".git").exists() or (folder / "HEAD").is_file()
    if not is_repository or shutil.which("git") is None:
        return False
    return _git(folder, "cat-file", "-e", commit, GIT_NO_LAZY_FETCH="1").returncode == 0


def _unpack(repository: Path, commit: str, wanted: list[str], folder: Path) -> None:
    """Part by part, since a partial clone may lack some."""
    for name in wanted:
        done = _git(repository, "archive", commit, name, GIT_NO_LAZY_FETCH="1")
        if done.returncode == 0:
            with tarfile.open(fileobj=io.BytesIO(done.stdout)) as archive:
                archive.extractall(folder, filter="data")


def _git(folder: Path, *words: str, **more: str) -> subprocess.CompletedProcess[bytes]:
    # Inside a git hook these would point every command at the user's own repository.
    elsewhere = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
    env = {name: value for name, value in os.environ.items() if name not in elsewhere} | more
    try:
        return subprocess.run(
            ["git", *words], cwd=folder, env=env, capture_output=True, timeout=GIT_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise TautauError(f"git {words[0]} did not finish in {GIT_SECONDS} s.") from None


def _keep(part: Path, spare: Path, target: Path) -> None:
    """A part appears whole or not at all."""
    for name, text in texts(part).items():
        (spare / name).parent.mkdir(parents=True, exist_ok=True)
        (spare / name).write_bytes(text.encode())
    target.parent.mkdir(parents=True, exist_ok=True)
    if target.is_dir():
        shutil.rmtree(target)
    spare.replace(target)
