"""What a run needs to know of the disk that it lies on."""

import errno
import re
import shutil
from pathlib import Path

from tautau.errors import DiskError

MOUNTS = Path("/proc/self/mounts")
LEAST_ROOM = 2**20
_NETWORK = re.compile(
    r"nfs\d?|cifs|smb\w*|lustre|gpfs|beegfs|ceph|afs|panfs|wekafs|glusterfs|9p|davfs"
    r"|fuse\.(sshfs|glusterfs|ceph\S*|s3fs|gcsfuse|rclone|juicefs|mount-s3|blobfuse\d?)"
)


def network_warning(folder: Path) -> str | None:
    """SQLite's log and our lock are sound only among the processes of one machine."""
    try:
        lines = MOUNTS.read_text(errors="surrogateescape").splitlines()
    except OSError:  # not Linux
        return None
    kinds = {}
    for _, place, kind, *_ in map(str.split, lines):
        kinds[Path(re.sub(r"\\([0-7]{3})", lambda code: chr(int(code[1], 8)), place))] = kind
    path = folder.resolve()
    kind = next((kinds[place] for place in (path, *path.parents) if place in kinds), "")
    if not _NETWORK.fullmatch(kind):
        return None
    return (
        f"Warning: {folder} is on a network file system ({kind}). While it runs, open it from this "
        "machine alone, or it may be damaged. A local disk is safer and faster."
    )


def require_room(folder: Path) -> None:
    if shutil.disk_usage(folder).free < LEAST_ROOM:
        raise DiskError(folder, "the disk is full")


def is_full(error: BaseException | None) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
