"""What Word, PowerPoint and Excel files share: a zip of XML parts, with properties."""

from collections.abc import Callable
from io import BytesIO
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from tautau.evidence.artifact import Artifact


def claim(document: Any, artifact: Artifact) -> None:
    """Makes a document or deck its author's, with no trace of the library's template."""
    properties = document.core_properties
    properties.author = properties.last_modified_by = artifact.author.name[:255]
    properties.title = artifact.title[:255]
    properties.comments = ""
    properties.created = properties.modified = artifact.at.replace(tzinfo=None)
    package = document.part.package
    for links in (getattr(package, "rels", None) or package._rels, document.part.rels):
        for key, link in list(links.items()):
            if link.reltype.endswith(("/thumbnail", "/printerSettings", "/extended-properties")):
                links.pop(key)


def packed(save: Callable[[BytesIO], object]) -> bytes:
    """The saved zip, without the time of saving."""
    saved, timeless = BytesIO(), BytesIO()
    save(saved)
    with ZipFile(saved) as source, ZipFile(timeless, "w") as target:
        for name in source.namelist():
            target.writestr(ZipInfo(name), source.read(name), ZIP_DEFLATED)
    return timeless.getvalue()
