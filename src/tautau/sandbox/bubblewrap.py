"""The Linux sandbox: no network, and no host files but system programs and the job's mounts."""

import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractAsyncContextManager
from functools import cache
from pathlib import Path

from tautau.sandbox.base import PYTHON, Job, Mount, environment, limited
from tautau.sandbox.process import Process, spawn

NOBODY = "65534"
# Not all of /usr: projects and data are often kept in /usr/src, /usr/local/src and the like.
_SYSTEM = (
    *("/bin", "/sbin", "/lib", "/lib32", "/lib64"),
    *("/usr/bin", "/usr/sbin", "/usr/lib", "/usr/lib32", "/usr/lib64", "/usr/libexec"),
    *("/usr/include", "/usr/share", "/usr/local/bin", "/usr/local/lib"),
    *("/etc/alternatives", "/etc/ld.so.cache", "/etc/fonts"),
)


class Bubblewrap:
    name = "bubblewrap"
    python = str(PYTHON)

    def __init__(self, hidden: Sequence[Path] = ()) -> None:
        """`hidden` paths stay out of sight even where they lie inside something that is shown."""
        self._hidden = [path.resolve() for path in hidden]
        self._system = [*_system_arguments(), *self._masks(_system_mounts())]

    def place(self, mount: Mount) -> str:
        return mount.inside

    def run(
        self, job: Job, output: Callable[[bytes], None]
    ) -> AbstractAsyncContextManager[Process]:
        # Anything inside can read bwrap's own environment in /proc, so it gets the job's.
        return spawn(self.command(job), environment(job, "/tmp"), "/", output)

    def command(self, job: Job) -> list[str]:
        size = ["--size", str(job.scratch)] if _has_size_option() else []
        argv = [_program(), "--unshare-all", "--unshare-user", "--die-with-parent", "--new-session"]
        argv += ["--cap-drop", "ALL", "--uid", NOBODY, "--gid", NOBODY, "--hostname", "sandbox"]
        argv += ["--proc", "/proc", "--dev", "/dev", *size, "--tmpfs", "/dev/shm"]
        argv += [*size, "--tmpfs", "/tmp", *self._system]
        for mount in job.mounts:
            argv += ["--bind" if mount.writable else "--ro-bind", str(mount.host), mount.inside]
        argv += [*self._masks(job.mounts), "--remount-ro", "/dev", "--remount-ro", "/"]
        return [*argv, "--chdir", job.cwd, "--", *limited(job, count_processes=True)]

    def _masks(self, mounts: Sequence[Mount]) -> Iterator[str]:
        for mount in mounts:
            host = mount.host.resolve()
            for path in self._hidden:
                if path != host and path.is_relative_to(host) and path.exists():
                    yield from _mask(Path(mount.inside, path.relative_to(host)), path.is_dir())


@cache
def trouble() -> str | None:
    """Why bubblewrap cannot be used here, or None if it can."""
    if sys.platform != "linux":
        return "bubblewrap runs on Linux only"
    if shutil.which("bwrap") is None:
        return "bubblewrap is not installed (Debian, Ubuntu: apt install bubblewrap)"
    command = Bubblewrap().command(Job([str(PYTHON), "-S", "-c", "pass"], "/", ()))
    tried = subprocess.run(
        command, env={}, capture_output=True, text=True, stdin=subprocess.DEVNULL
    )
    if tried.returncode == 0:
        return None
    return f"bubblewrap does not start ({tried.stderr.strip()}); it needs user namespaces"


def _program() -> str:
    return shutil.which("bwrap") or "bwrap"


@cache
def _has_size_option() -> bool:
    return "--size" in subprocess.run([_program(), "--help"], capture_output=True, text=True).stdout


@cache
def _system_mounts() -> list[Mount]:
    folders = [Path(name) for name in _SYSTEM if Path(name).exists() and not _is_link(name)]
    prefix = Path(sys.base_prefix).resolve()
    for folder in (PYTHON.parent, prefix / "lib", prefix / "lib64"):
        if folder.is_dir() and not any(folder.is_relative_to(shown) for shown in folders):
            folders.append(folder)
    return [Mount(folder, str(folder)) for folder in folders]


def _system_arguments() -> Iterator[str]:
    for name in filter(_is_link, _SYSTEM):
        yield from ("--symlink", str(Path(name).readlink()), name)
    for mount in _system_mounts():
        yield from ("--ro-bind", str(mount.host), mount.inside)
    # Installed packages might include tautau, and would make a score depend on the machine.
    for packages in _package_folders():
        yield from _mask(packages, is_folder=True)


@cache
def _package_folders() -> list[Path]:
    libraries = [mount.host for mount in _system_mounts() if mount.host.name.startswith("lib")]
    found = {path for library in libraries for path in library.glob("python3*/*-packages")}
    return sorted(path for path in found if path == path.resolve())


def _is_link(name: str) -> bool:
    return Path(name).is_symlink() and not name.startswith("/etc")


def _mask(inside: Path, is_folder: bool) -> list[str]:
    if is_folder:
        return ["--tmpfs", str(inside), "--remount-ro", str(inside)]
    return ["--ro-bind", "/dev/null", str(inside)]
