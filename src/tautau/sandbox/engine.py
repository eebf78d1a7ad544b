"""Podman or Docker: what the one that is installed can do, and how to ask it for a seal."""

import csv
import io
import json
import os
import resource
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from tautau.sandbox.base import MIB, NOBODY, Job, Mount, SandboxError

ENGINES = ("podman", "docker")
PATIENCE = 120.0  # seconds, for any one request: an engine in a virtual machine may be waking up
_SHIM_MEMORY = 64 * MIB
_AMPLE = 2**14  # open files, and processes of one user
# An engine can be set to pass its own environment on to containers, so it gets no more than these.
_SETTINGS = tuple(
    "PATH= HOME= USER= LOGNAME= TMPDIR= SSH_AUTH_SOCK= XDG_ DBUS_ WSL CONTAINER_ CONTAINERS_ "
    "STORAGE_ PODMAN_ DOCKER_HOST= DOCKER_CONTEXT= DOCKER_CONFIG= DOCKER_CERT_PATH= DOCKER_TLS "
    "DOCKER_API_VERSION=".split()
)


@dataclass(frozen=True)
class Engine:
    name: str
    program: str
    is_podman: bool  # `docker` is sometimes Podman by another name
    is_rootless: bool
    is_our_child: bool  # and not a daemon, or in a virtual machine
    limits: frozenset[str]  # those of memory, pids and cpu that it can set
    cpus: int

    @classmethod
    def find(cls, name: str) -> Self:
        if (program := shutil.which(name)) is None:
            raise SandboxError(f"{name} is not installed")
        try:
            info = json.loads(ask([program, "info", "--format", "{{json .}}"]))
            if host := info.get("host"):
                rootless, local = host["security"]["rootless"], not host.get("serviceIsRemote")
                limits = frozenset(host.get("cgroupControllers") or ())
                return cls(name, program, True, rootless, local, limits, host["cpus"])
            if problems := info.get("ServerErrors"):
                raise SandboxError(problems[0])
            if info["OSType"] != "linux":
                raise SandboxError("it must be switched to Linux containers")
            keys = {"memory": "MemoryLimit", "pids": "PidsLimit", "cpu": "CpuCfsQuota"}
            limits = frozenset(limit for limit, key in keys.items() if info.get(key))
            rootless = "name=rootless" in (info.get("SecurityOptions") or ())
            return cls(name, program, False, rootless, False, limits, info["NCPU"])
        except (ValueError, KeyError, TypeError, AttributeError):
            raise SandboxError(f"what `{name} info` prints is not understood") from None
        except SandboxError as error:
            raise SandboxError(f"{name} does not work ({error})") from None

    def image_id(self, image: str) -> str | None:
        """None if the image is not on this machine."""
        try:
            return ask([self.program, "image", "inspect", "--format", "{{.Id}}", "--", image])
        except SandboxError:
            return None

    def pull(self, image: str) -> None:
        """Its progress goes to standard error. It gets our environment, for proxies and logins."""
        subprocess.run([self.program, "pull", "--", image], stdin=subprocess.DEVNULL, stdout=2)

    def remove(self, container: str) -> None:
        hurry = ["--time", "0"] if self.is_podman else []
        ask([self.program, "rm", "--force", "--volumes", *hurry, container])

    def command(
        self,
        container: str,
        image: str,
        job: Job,
        blank: Sequence[str] = (),
        own: Sequence[str] = (),
    ) -> list[str]:
        """Runs `job.argv` sealed. The folders `blank` are empty, and so are `own`, but writable."""
        argv = [self.program, "run", "--rm", "--interactive", "--name", container]
        argv += ["--label", "tautau", "--pull", "never", "--log-driver", "none", "--init=false"]
        argv += ["--no-healthcheck", "--hostname", "sandbox", "--workdir", "/", "--read-only"]
        argv += ["--network", "none", "--ipc", "private", "--cap-drop", "ALL"]
        # SELinux would otherwise refuse the mounts, or have us relabel the user's files.
        argv += ["--security-opt", "no-new-privileges", "--security-opt", "label=disable"]
        argv += ["--tmpfs", f"/tmp:rw,exec,mode=1777,size={job.scratch}{self._uncopied}"]
        argv += ["--shm-size", str(job.scratch), *self._limits(job)]
        if self.is_podman:
            # Without the first, two ordinary bytes of input would detach the container.
            argv += ["--detach-keys=", "--read-only-tmpfs=false", "--http-proxy=false"]
            argv += ["--pid", "private", "--image-volume", "ignore", "--no-hosts"]
        user, group, mapping = self._user()
        argv += ["--user", f"{user}:{group}", *mapping]
        for mount in job.mounts:
            argv += ["--mount", _bind(mount)]
        for folder in blank:
            argv += ["--mount", _fields("type=tmpfs", f"dst={folder}", "ro") + self._uncopied]
        owner = "U" if self.is_podman else f"uid={user},gid={group}"
        for folder in own:
            argv += ["--tmpfs", f"{folder}:rw,size=4k,mode=700,{owner}"]
        return [*argv, "--entrypoint", job.argv[0], image, *job.argv[1:]]

    @property
    def _uncopied(self) -> str:
        """Podman fills a new tmpfs with what it covers."""
        return ",notmpcopyup" if self.is_podman else ""

    def _limits(self, job: Job) -> Iterator[str]:
        if (
            self.is_our_child and not self.is_rootless
        ):  # its usual ones may be more than we can give
            for name, limit in ("nofile", resource.RLIMIT_NOFILE), ("nproc", resource.RLIMIT_NPROC):
                most = resource.getrlimit(limit)[1]
                yield from ("--ulimit", f"{name}={most if 0 < most < _AMPLE else _AMPLE}")
        if "memory" in self.limits:  # files in /tmp and /dev/shm count as memory
            total = str(job.memory + 2 * job.scratch + _SHIM_MEMORY)
            yield from ("--memory", total, "--memory-swap", total)
        if "pids" in self.limits:
            yield from ("--pids-limit", str(job.processes + 1))
        if "cpu" in self.limits and job.cpus:
            yield from ("--cpus", str(min(job.cpus, self.cpus)))

    def _user(self) -> tuple[int, int, list[str]]:
        """Who a job is inside. Outside it must be us, to use the mounts and leave files we own."""
        user, group = os.getuid(), os.getgid()
        if not self.is_podman:
            return (0, 0, []) if self.is_rootless else (user, group, ["--userns", "host"])
        if self.is_rootless:
            return user, group, ["--userns", "keep-id"]
        if user != 0:
            return user, group, []
        swap = (f"0:{NOBODY}:1", f"1:1:{NOBODY - 1}", f"{NOBODY}:0:1")  # root and nobody
        return NOBODY, NOBODY, [f"--uidmap={ids}" for ids in swap]


def settings() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if f"{name}=".startswith(_SETTINGS)}


def ask(argv: Sequence[str]) -> str:
    """What an engine's command prints. If it fails, its complaint is the error."""
    try:
        done = subprocess.run(
            argv, env=settings(), stdin=subprocess.DEVNULL, capture_output=True, timeout=PATIENCE
        )
    except subprocess.TimeoutExpired:
        raise SandboxError(f"no answer in {PATIENCE:g} s") from None
    except OSError as error:
        raise SandboxError(str(error)) from None
    if done.returncode:
        raise SandboxError(complaint(done.stderr, done.returncode))
    return done.stdout.decode(errors="replace").strip()


def complaint(printed: bytes, status: int) -> str:
    return " ".join(printed.decode(errors="replace").split())[-600:] or f"exit status {status}"


def _bind(mount: Mount) -> str:
    access = () if mount.writable else ("ro",)
    return _fields("type=bind", f"src={mount.host.absolute()}", f"dst={mount.inside}", *access)


def _fields(*fields: str) -> str:
    """Engines read --mount as a row of CSV, and a path may hold a comma."""
    csv.writer(row := io.StringIO()).writerow(fields)
    return row.getvalue().removesuffix("\r\n")
