"""Libraries with which a builder opens PDF, Office and image files. A submission never has them."""

import shutil
import sys
from hashlib import sha256
from importlib.metadata import Distribution, PackageNotFoundError, distribution
from pathlib import Path
from tempfile import TemporaryDirectory

from tautau.files import cache_folder
from tautau.sandbox.base import Mount

_READERS = ("pypdfium2", "python-docx", "python-pptx", "openpyxl", "pillow")
_THEIR_NEEDS = ("lxml", "et_xmlfile", "xlsxwriter", "typing_extensions")
_SUFFIXES = {".pdf", ".docx", ".pptx", ".xlsx", ".png", ".jpg", ".jpeg"}


def readers_for(kit: Path) -> list[Mount]:
    """A folder for Python's path, if the kit holds such files and the evidence extra is here."""
    if not any(path.suffix.lower() in _SUFFIXES for path in (kit / "evidence").rglob("*")):
        return []
    try:
        packages = [distribution(name) for name in (*_READERS, *_THEIR_NEEDS)]
    except PackageNotFoundError:
        return []
    return [Mount(_copy(packages), "/opt/readers")]


def _copy(packages: list[Distribution]) -> Path:
    """Their own files and no others, since tautau may be installed beside them."""
    versions = repr([sys.version, *((package.name, package.version) for package in packages)])
    folder = cache_folder() / "readers" / sha256(versions.encode()).hexdigest()[:16]
    if folder.is_dir():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder.parent) as scratch:
        copy = Path(scratch, "copy")
        for file in (file for package in packages for file in package.files or ()):
            if ".." not in file.parts and Path(file.locate()).is_file():  # scripts lie outside
                (copy / file).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(file.locate(), copy / file)
        try:
            copy.rename(folder)
        except OSError:
            if not folder.is_dir():  # or else another build got there first
                raise
    return folder
