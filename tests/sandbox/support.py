"""Sandboxes for tests. Podman gets a store of its own, with an image made from this machine."""

import os
import re
import shutil
import subprocess
import sysconfig
import tarfile
import tempfile
from functools import cache
from pathlib import Path

import pytest

from tautau.sandbox import bubblewrap
from tautau.sandbox.base import PYTHON, Job

each_seal = ["bubblewrap", pytest.param("podman", marks=pytest.mark.long)]
IMAGE = "localhost/tautau-test"
PROGRAMS = "sh cat cp head sleep touch wc".split()
WHEELS_NEED = "libdl.so.2 libgcc_s.so.1 libpthread.so.0 librt.so.1".split()  # as in any image
UNWANTED = re.compile(
    r"/(test|idlelib|ensurepip|lib2to3|config-[^/]*|\w+-packages)$|\.opt-\d\.pyc$"
)


def use(name, config):
    """The settings with which the sandbox works here. Skips the test if it cannot."""
    if name == "bubblewrap" and (trouble := bubblewrap.trouble()):
        pytest.skip(trouble)
    if name == "podman" and not shutil.which("podman"):
        pytest.skip("needs Podman (Debian: apt install podman runc)")
    return _store(config) if name == "podman" else {}


def podman(settings, *words):
    done = subprocess.run(["podman", *words], env=settings, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


async def printed_by(sandbox, *argv, mounts=(), **limits):
    printed = bytearray()
    async with sandbox.run(Job(argv, "/", mounts, **limits), printed.extend) as process:
        await process.wait()
    return printed.decode()


@cache
def _store(config):
    folder = Path(tempfile.mkdtemp(prefix="podman-"))  # Podman wants a short path
    (folder / "storage.conf").write_text(
        f'[storage]\ndriver = "overlay"\ngraphroot = "{folder}/graph"\nrunroot = "{folder}/run"\n'
        '[storage.options.overlay]\nskip_mount_home = "true"\n'
    )
    (folder / "containers.conf").write_text(
        f'[engine]\ntmp_dir = "{folder}/tmp"\nlock_type = "file"\nevents_logger = "none"\n'
        f'cgroup_manager = "cgroupfs"\n[network]\nnetwork_config_dir = "{folder}/networks"\n'
    )
    settings = {
        "PATH": os.environ["PATH"],
        "CONTAINERS_STORAGE_CONF": str(folder / "storage.conf"),
        "CONTAINERS_CONF": str(folder / "containers.conf"),
        "TAUTAU_IMAGE": IMAGE,
    }

    def clear():
        podman(settings, "rmi", "--all", "--force")
        shutil.rmtree(folder, ignore_errors=True)

    config.add_cleanup(clear)
    _pack(folder / "image.tar")
    podman(settings, "import", "--quiet", folder / "image.tar", IMAGE)
    return settings


def _pack(path):
    """Our Python with one installed package, a shell and a few commands."""
    library = Path(sysconfig.get_path("stdlib"))
    programs = {f"/bin/{name}": shutil.which(name) for name in PROGRAMS} | {PYTHON: PYTHON}
    binaries = [*programs.values(), *library.glob("lib-dynload/*.so")]
    linked = subprocess.run(["ldd", *binaries], capture_output=True, text=True).stdout
    shared = {os.path.normpath(name): name for name in re.findall(r"(/\S+) \(0x", linked)}
    libc = next(Path(name).parent for name in shared if "/libc.so" in name)
    shared |= {str(libc / name): libc / name for name in WHEELS_NEED}
    with tarfile.open(path, "w", dereference=True) as image:
        for inside, source in (programs | shared).items():
            image.add(source, inside)
        image.add(library, filter=lambda entry: None if UNWANTED.search(entry.name) else entry)
        image.addfile(tarfile.TarInfo(f"{library}/site-packages/pip.py".lstrip("/")))
        link = tarfile.TarInfo("usr/local/sbin/python3")
        link.type, link.linkname = tarfile.SYMTYPE, str(PYTHON)
        image.addfile(link)
