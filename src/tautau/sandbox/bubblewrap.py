"""The Linux sandbox: no network, and no host files but system programs and the job's mounts."""

import asyncio
import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from functools import cache
from pathlib import Path

from tautau.sandbox.base import ETC, NOBODY, PYTHON, Job, Mount, environment, limited, masked
from tautau.sandbox.process import Process, spawn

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
        # Installed packages might include tautau, and would make a score depend on the machine.
        masks = _masks(_system_mounts(), [*_package_folders(), *hidden])
        self._system = [*_system_arguments(), *masks]

    def place(self, mount: Mount) -> str:
        return mount.inside

    @contextlib.asynccontextmanager
    async def run(self, job: Job, output: Callable[[bytes], None]) -> AsyncIterator[Process]:
        with tempfile.TemporaryFile() as info:
            program, *arguments = self.command(job)
            argv = [program, "--info-fd", str(info.fileno()), *arguments]
            # Anything inside can read bwrap's own environment in /proc, so it gets the job's.
            env, kept = environment(job, "/tmp"), [info.fileno()]
            try:
                async with spawn(argv, env, "/", output, cpus=job.cpus, pass_fds=kept) as process:
                    yield process
            finally:
                info.seek(0)
                await _outlast(info.read())

    def command(self, job: Job) -> list[str]:
        size = ["--size", str(job.scratch)] if "--size" in _help() else []
        # No --new-session: `spawn` has left the terminal already, and kills by process group.
        argv = [_program(), "--unshare-all", "--unshare-user", "--die-with-parent", *_no_nesting()]
        argv += ["--cap-drop", "ALL", "--uid", str(NOBODY), "--gid", str(NOBODY)]
        # Read-only, since a job that root starts is root to the kernel's settings in /proc/sys.
        argv += ["--hostname", "sandbox", "--proc", "/proc", "--remount-ro", "/proc"]
        argv += ["--dev", "/dev", *size, "--tmpfs", "/dev/shm"]
        argv += [*size, "--tmpfs", "/tmp", *self._system]
        for mount in job.mounts:
            argv += ["--bind" if mount.writable else "--ro-bind", str(mount.host), mount.inside]
        argv += [*_masks(job.mounts, self._hidden), "--remount-ro", "/dev", "--remount-ro", "/"]
        return [*argv, "--chdir", job.cwd, "--", *limited(job, count_processes=True)]


async def _outlast(info: bytes) -> None:
    """Waits for the sandbox's first process, which has been killed, and ends after all the rest."""
    try:
        first = os.pidfd_open(json.loads(info)["child-pid"])
    except (ValueError, OSError, AttributeError):  # it never began, is gone, or cannot be watched
        return
    loop, ended = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(first, ended.set)
    try:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(5):
                await ended.wait()
    finally:
        loop.remove_reader(first)
        os.close(first)


@cache
def trouble() -> str | None:
    """Why bubblewrap cannot be used here, or None if it can."""
    if sys.platform != "linux":
        return "bubblewrap runs on Linux only"
    if shutil.which("bwrap") is None:
        return "bubblewrap is not installed (Debian, Ubuntu: apt install bubblewrap)"
    tried = _try(Bubblewrap().command(Job([str(PYTHON), "-S", "-c", "pass"], "/", ())))
    if tried.returncode == 0:
        return None
    return f"bubblewrap does not start ({tried.stderr.strip()}); it needs user namespaces"


def _try(argv: Sequence[str]) -> subprocess.CompletedProcess[str]:
    return subprocess.run(argv, env={}, capture_output=True, text=True, stdin=subprocess.DEVNULL)


def _program() -> str:
    return shutil.which("bwrap") or "bwrap"


@cache
def _help() -> str:
    return _try([_program(), "--help"]).stdout


@cache
def _no_nesting() -> list[str]:
    """With namespaces of its own, a job could mount a /tmp of any size. Needs bubblewrap 0.8, and
    a writable /proc/sys, which a container around us may not give."""
    flag = "--disable-userns"
    tried = _try([_program(), "--unshare-user", flag, "--ro-bind", "/", "/", "/bin/sh", "-c", ":"])
    return [] if tried.returncode else [flag]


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
    for name in ("group", "hosts", "passwd"):
        yield from ("--ro-bind", str(ETC / name), f"/etc/{name}")


@cache
def _package_folders() -> list[Path]:
    libraries = [mount.host for mount in _system_mounts() if mount.host.name.startswith("lib")]
    found = {path for library in libraries for path in library.glob("python3*/*-packages")}
    return sorted(path for path in found if path == path.resolve())


def _is_link(name: str) -> bool:
    return Path(name).is_symlink() and not name.startswith("/etc")


def _masks(mounts: Sequence[Mount], hidden: Sequence[Path]) -> Iterator[str]:
    for inside, is_folder in masked(mounts, hidden).items():
        if is_folder:
            yield from ("--tmpfs", inside, "--remount-ro", inside)
        else:
            yield from ("--ro-bind", "/dev/null", inside)
