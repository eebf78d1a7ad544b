"""What every sandbox offers."""

import os
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from tautau.errors import TautauError
from tautau.sandbox.process import Process

# The interpreter itself and not a virtual environment's link to it, so none of our packages load.
PYTHON = Path(getattr(sys, "_base_executable", sys.executable)).resolve()
PATH = os.pathsep.join([str(PYTHON.parent), "/usr/local/bin", "/usr/bin", "/bin"])
MIB = 2**20
NOBODY = 65534
ETC = Path(__file__).with_name("etc")


class SandboxError(TautauError):
    """The sandbox itself failed, and not the job in it."""


@dataclass(frozen=True)
class Mount:
    host: Path
    inside: str
    writable: bool = False


HOSTS = Mount(ETC / "hosts", "/etc/hosts")  # so that `localhost` has an address


@dataclass(frozen=True)
class Job:
    argv: Sequence[str]
    cwd: str
    mounts: Sequence[Mount]
    env: Mapping[str, str] = field(default_factory=dict)
    memory: int = 1024 * MIB  # for each process
    scratch: int = 256 * MIB  # the size of /tmp, and of any one file
    processes: int = 256
    cpus: int | None = None  # None for all
    # Runtimes such as Node reserve far more than they use, and need this off.
    counts_reserved_memory: bool = True


class Sandbox(Protocol):
    name: str
    python: str  # the interpreter, as a job finds it

    def place(self, mount: Mount) -> str:
        """The path at which a job finds the mount."""

    def run(
        self, job: Job, output: Callable[[bytes], None]
    ) -> AbstractAsyncContextManager[Process]:
        """Starts the job. On leaving the context, nothing of it is left running."""


def environment(job: Job, scratch: str, path: str = PATH) -> dict[str, str]:
    """Nothing is inherited from ours, which holds keys."""
    # One arena, since glibc otherwise reserves 64 MiB of the memory limit for each thread.
    basics = {"PATH": path, "LANG": "C.UTF-8", "MALLOC_ARENA_MAX": "1"}
    return {**basics, "HOME": scratch, "TMPDIR": scratch, **job.env}


def masked(mounts: Sequence[Mount], hidden: Sequence[Path]) -> dict[str, bool]:
    """Where the mounts would show a hidden path to the job, and whether it is a folder."""
    # As text, since this runs for each conversation and pathlib is slow.
    hosts = [(os.path.join(os.path.realpath(mount.host), ""), mount.inside) for mount in mounts]
    found = {
        Path(inside, path.removeprefix(host)): os.path.isdir(path)
        for path in map(os.path.realpath, hidden)
        for host, inside in hosts
        if path.startswith(host) and path != host and os.path.exists(path)
    }
    # Nothing can be mounted inside a mask, and nothing needs to be.
    return {str(path): found[path] for path in found if found.keys().isdisjoint(path.parents)}


def limited(job: Job, count_processes: bool) -> list[str]:
    """The job's command under hard limits. A shell sets them: `preexec_fn` is slow and unsafe."""
    memory = "-v" if job.counts_reserved_memory else "-d"
    limits = [
        "ulimit -c 0",
        f"ulimit {memory} {job.memory // 1024}",
        f"ulimit -f {job.scratch // 512}",
    ]
    if count_processes:
        limits.append(f"ulimit -u {job.processes} || ulimit -p {job.processes}")  # bash, or dash
    return ["/bin/sh", "-c", f'{{ {"; ".join(limits)}; }} 2>/dev/null; exec "$@"', "sh", *job.argv]
