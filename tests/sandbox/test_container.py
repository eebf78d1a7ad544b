"""What only a container sandbox has: an engine, an image, and containers to clear away."""

import asyncio
import json
import os
import shutil
import signal
import time
from itertools import pairwise

import pytest

from tautau.errors import InputError
from tautau.sandbox.base import Job, SandboxError
from tautau.sandbox.choose import choose
from tautau.sandbox.container import DEFAULT_IMAGE
from tautau.sandbox.engine import Engine
from tests.sandbox.support import IMAGE, podman, printed_by

in_podman = pytest.mark.parametrize("seal", ["podman"], indirect=True)
DOCKER = {"OSType": "linux", "NCPU": 4, "MemoryLimit": True, "PidsLimit": True, "CpuCfsQuota": True}


@pytest.fixture
def store(settings_for):
    return settings_for("podman")


def containers(store):
    return podman(store, "ps", "--all", "--quiet").split()


def await_no_containers(store):
    for _ in range(200):
        if not containers(store):
            return
        time.sleep(0.3)
    pytest.fail("a container is left")


@pytest.fixture
def only_programs(tmp_path, monkeypatch):
    """Makes these scripts the only programs. Gives a function that lists what they were asked."""
    (folder := tmp_path / "bin").mkdir()
    (log := tmp_path / "asked").touch()

    def install(**scripts):
        for name, script in scripts.items():
            (folder / name).write_text(f'#!/bin/sh\necho "$1 $3" >> {log}\n{script}\n')
            (folder / name).chmod(0o755)
        monkeypatch.setenv("PATH", str(folder))
        monkeypatch.setattr("tautau.sandbox.bubblewrap.trouble", lambda: "bubblewrap is absent")
        return lambda: log.read_text().splitlines()

    return install


def test_auto_falls_back_to_a_container_and_pulls_only_for_outside_code(
    store, only_programs, monkeypatch
):
    real = f"PATH='{store['PATH']}' exec {shutil.which('podman')}"
    asked = only_programs(podman=f'[ "$1" = pull ] && {real} tag {IMAGE} "$3"; {real} "$@"')
    monkeypatch.delenv("TAUTAU_IMAGE")
    assert choose("auto", [], own_code=True).name == "none"
    assert f"pull {DEFAULT_IMAGE}" not in asked()
    assert choose("auto", []).name == "podman"
    assert choose("auto", [], own_code=True).name == "podman"
    assert asked().count(f"pull {DEFAULT_IMAGE}") == 1


@pytest.mark.parametrize(
    ("script", "told"),
    [
        (
            "echo Is the daemon running? >&2; exit 1",
            "docker does not work (Is the daemon running?)",
        ),
        ("""echo '{"ServerErrors": ["no daemon"]}'""", "docker does not work (no daemon)"),
        ("""echo '{"OSType": "windows"}'""", "switched to Linux containers"),
        ("echo '[]'", "not understood"),
        (f"[ $1 = info ] && echo '{json.dumps(DOCKER)}'", "TAUTAU_IMAGE names another"),
    ],
)
def test_each_reason_for_having_no_sandbox_is_told(only_programs, script, told):
    only_programs(docker=script)
    with pytest.raises(InputError) as refusal:
        choose("auto", [])
    for part in ("bubblewrap is absent", "podman is not installed", told, "--sandbox none"):
        assert part in str(refusal.value)
    with pytest.raises(InputError):  # a sandbox that is asked for by name is never dropped
        choose("docker", [], own_code=True)


def test_docker_is_asked_only_for_the_limits_that_it_can_set(only_programs):
    def flags(**info):
        only_programs(docker=f"echo '{json.dumps(DOCKER | info)}'")
        argv = Engine.find("docker").command("name", "image", Job(["true"], "/", (), cpus=16))
        return dict(pairwise(argv))

    usual = flags()
    assert (usual["--cpus"], usual["--user"]) == ("4", f"{os.getuid()}:{os.getgid()}")
    bare = flags(MemoryLimit=False, PidsLimit=False, CpuCfsQuota=False)
    assert set(usual) - set(bare) >= {"--memory", "--memory-swap", "--pids-limit", "--cpus"}


def test_an_image_without_python_is_refused(store, tmp_path, monkeypatch):
    (empty := tmp_path / "empty.tar").write_bytes(bytes(1024))
    podman(store, "import", "--quiet", empty, "localhost/empty")
    monkeypatch.setenv("TAUTAU_IMAGE", "localhost/empty")
    with pytest.raises(InputError, match=r"localhost/empty, which needs /bin/sh and python3"):
        choose("podman", [])
    await_no_containers(store)


@in_podman
async def test_processes_are_bounded_and_the_shim_is_out_of_reach(box):
    source = """
import os, signal, time
for number in (signal.SIGINT, signal.SIGTERM, signal.SIGSTOP, signal.SIGKILL):
    os.kill(1, number)
print(os.access("/proc/1/fd/1", os.W_OK))
for count in range(1, 50):
    try: os.fork() or time.sleep(600)
    except OSError: break
print(count)
"""
    reachable, count = (await printed_by(box, box.python, "-c", source, processes=10)).split()
    assert reachable == "False" and 8 <= int(count) <= 10


@in_podman
async def test_a_failure_of_the_engine_is_not_the_jobs(box, store):
    with pytest.raises(SandboxError, match=r"did not start the sandbox.*/absent"):
        async with box.run(Job(["true"], "/absent", ()), print):
            pass
    async with box.run(Job(["sleep", "600"], "/", ()), print) as process:
        [engine] = [pid for pid, argv in children() if b"\0run\0" in argv]
        os.killpg(engine, signal.SIGKILL)
        with pytest.raises(SandboxError, match="lost the sandbox"):
            await asyncio.wait_for(process.wait(), 60)
    await_no_containers(store)


def children():
    with open(f"/proc/self/task/{os.getpid()}/children") as listed:
        for pid in listed.read().split():
            with open(f"/proc/{pid}/cmdline", "rb") as argv:
                yield int(pid), argv.read()


@in_podman
@pytest.mark.parametrize("interruptions", [1, 2])
async def test_an_interrupted_start_leaves_no_container(box, store, interruptions):
    await_no_containers(store)
    job = asyncio.create_task(printed_by(box, "sleep", "600"))
    for _ in range(interruptions):
        await asyncio.sleep(0.1)
        job.cancel()
    with pytest.raises(asyncio.CancelledError):
        await job
    assert containers(store) == []


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.long
def test_a_stopped_command_leaves_no_container(cli, store, number):
    cli.env |= store | {"TMPDIR": str(cli.folder)}
    script = "touch workspace/begun; while :; do echo busy; sleep 0.01; done"
    arguments = ("--builder", "command", "--builder-args", json.dumps({"command": script}))
    with cli.start("build", "shop@7", *arguments, "--sandbox", "podman", "--out", "run") as command:
        while not (cli.folder / "run/kit/workspace/begun").exists():
            assert command.poll() is None, command.communicate()
            time.sleep(0.05)
        running = containers(store)
        command.send_signal(number)
        assert "Traceback" not in command.communicate()[1]
    assert running
    await_no_containers(store)
