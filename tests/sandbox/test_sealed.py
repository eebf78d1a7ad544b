"""What every sandbox must do. Each test runs once in each."""

import asyncio
import fcntl
import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tautau.sandbox.base import MIB, Job, Mount
from tautau.sandbox.choose import choose
from tests.sandbox.support import printed_by

# It leaves its session, closes its output and holds a lock, which comes free only when it is dead.
DAEMON = """
import fcntl, os, time
os.fork() and time.sleep(600)
os.setsid(), os.close(1), os.close(2)
fcntl.flock(file := open('/m/lock'), fcntl.LOCK_EX)
os.write(0, b'held\\n')
time.sleep(600)
"""


def python(box, source, **limits):
    return printed_by(box, box.python, "-c", source, **limits)


async def test_a_hidden_path_stays_hidden_inside_a_mount(box, tmp_path):
    """As when tautau is installed among a harness's packages."""
    top = tmp_path / 'a, b:"c"=d'
    for name in ("tautau/rules.py", "harness/main.py", ".env"):
        (top / name).parent.mkdir(exist_ok=True, parents=True)
        (top / name).write_text(f"<{name}>")
    script, mounts = ("/bin/sh", "-c", "cat /m/*/* /m/.env 2>/dev/null"), [Mount(top, "/m")]
    everything = "<harness/main.py><tautau/rules.py><.env>"
    assert await printed_by(box, *script, mounts=mounts) == everything
    hidden = [top / "tautau", top / "tautau/rules.py", top / ".env", top / "absent"]
    assert await printed_by(choose(box.name, hidden), *script, mounts=mounts) == "<harness/main.py>"


async def test_a_job_has_no_privilege_and_nothing_of_ours(box, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-test-0123456789")
    source = """
import importlib.util, json, os, socket
status = dict(line.split(":", 1) for line in open("/proc/self/status"))
print(json.dumps({
    "is root": os.getuid() == 0,
    "capabilities": int(status["CapEff"], 16) | int(status["CapBnd"], 16),
    "can gain privileges": not int(status["NoNewPrivs"]),
    "may tune the kernel": os.access("/proc/sys/kernel/core_pattern", os.W_OK),
    "interfaces": [name for _, name in socket.if_nameindex() if name.startswith(("e", "tap"))],
    "localhost": socket.gethostbyname("localhost"),
    "has pip": importlib.util.find_spec("pip") is not None,
    "open files": [n for n in range(64) if os.path.exists(f"/proc/self/fd/{n}")],
    "environment": sorted(set(os.environ) - {"PWD", "SHLVL", "_"}),
}))
"""
    assert json.loads(await python(box, source, env={"GIVEN": "1"})) == {
        "is root": False,
        "capabilities": 0,
        "can gain privileges": False,
        "may tune the kernel": False,
        "interfaces": [],
        "localhost": "127.0.0.1",
        "has pip": False,
        "open files": [0, 1, 2],
        "environment": ["GIVEN", "HOME", "LANG", "MALLOC_ARENA_MAX", "PATH", "TMPDIR"],
    }


async def test_only_a_writable_mount_is_written_and_its_files_are_ours(box, tmp_path):
    (tmp_path / "space").mkdir(mode=0o700)
    mounts = [Mount(tmp_path, "/kit"), Mount(tmp_path / "space", "/kit/space", writable=True)]
    await printed_by(box, "touch", "/kit/a", "/kit/space/b", mounts=mounts)
    made = {path.name: path.stat().st_uid for path in tmp_path.rglob("*") if path.is_file()}
    assert made == {"b": os.getuid()}


async def test_memory_and_scratch_space_are_bounded(box):
    source = """
import os
try: bytearray(300 * 2**20)
except MemoryError: print("no memory")
for folder in ("/tmp", "/dev/shm"):
    os.system(f"for n in 1 2 3 4; do head -c 600000 /dev/zero > {folder}/$n; done 2>/dev/null")
    print(sum(entry.stat().st_size for entry in os.scandir(folder)))
"""
    refusal, *sizes = (await python(box, source, memory=200 * MIB, scratch=MIB)).splitlines()
    assert refusal == "no memory" and [MIB / 2 < int(size) <= MIB for size in sizes] == [True, True]


@pytest.mark.parametrize("seal", ["bubblewrap", "podman", "none"], indirect=True)
async def test_a_job_gets_the_cpus_that_it_asks_for(box):
    ours, source = os.sched_getaffinity(0), "import os; print(*os.sched_getaffinity(0))"
    first, second, many = [(await python(box, source, cpus=n)).split() for n in (1, 1, 4096)]
    assert len(first) == len(second) == 1 and len(many) >= len(ours)
    assert first != second or len(ours) == 1
    assert os.sched_getaffinity(0) == ours


@pytest.mark.parametrize(("script", "status"), [("exit 3", 3), ("kill -9 $$", 137)])
async def test_the_status_and_the_last_words_are_passed_on(box, script, status):
    printed = bytearray()
    argv = ["/bin/sh", "-c", f"sleep 600 & head -c 300000 /dev/zero; echo end >&2; {script}"]
    async with box.run(Job(argv, "/", ()), printed.extend) as process:
        assert await process.wait() == status
        assert printed == bytes(300_000) + b"end\n"


async def test_the_channel_and_the_socket_carry_any_bytes_both_ways(box):
    """While one connection is stalled, and with more at once than a container carries."""
    source = """
import socket
def connect():
    (end := socket.socket(socket.AF_UNIX)).connect("/run/host/echo.sock")
    return end
stalled = connect()
stalled.setblocking(False)
stalled.send(bytes(2**22))
for end in [connect() for _ in range(300)]:
    with end:
        end.sendall(b"hello"), end.shutdown(socket.SHUT_WR)
        assert end.makefile("rb").read() == b"hello"
channel, end = socket.socket(fileno=0), connect()
end.sendall(channel.makefile("rb").read()), end.shutdown(socket.SHUT_WR)
channel.sendall(end.makefile("rb").read())
"""

    async def echo(reader, writer):
        try:
            writer.write(await reader.read())
        finally:
            writer.close()

    sent, printed = b"\x10\x11\r\n" + random.Random(0).randbytes(3 * MIB), bytearray()
    with tempfile.TemporaryDirectory() as folder:
        async with await asyncio.start_unix_server(echo, f"{folder}/echo.sock", backlog=400):
            job = Job([box.python, "-c", source], "/", [Mount(Path(folder), "/run/host")])
            async with box.run(job, printed.extend) as process:
                process.writer.write(sent)
                process.writer.write_eof()
                assert await process.reader.read() == sent, printed


async def test_nothing_outlives_the_job(box, tmp_path):
    (lock := tmp_path / "lock").touch()
    job = Job([box.python, "-c", DAEMON], "/", [Mount(tmp_path, "/m")])
    async with box.run(job, print) as process:
        assert await process.reader.readline() == b"held\n"
    with lock.open() as file:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


async def test_nothing_outlives_a_kill_of_tautau(seal, tmp_path):
    (lock := tmp_path / "lock").touch()
    source = f"""
import asyncio, pathlib, time
from tautau.sandbox.base import Job, Mount
from tautau.sandbox.choose import choose

async def main():
    box = choose({seal!r}, [])
    job = Job([box.python, "-c", {DAEMON!r}], "/", [Mount(pathlib.Path.cwd(), "/m")])
    async with box.run(job, print) as process:
        print((await process.reader.readline()).decode(), flush=True)
        time.sleep(600)

asyncio.run(main())
"""
    argv = [sys.executable, "-c", source]
    with subprocess.Popen(argv, cwd=tmp_path, stdout=subprocess.PIPE) as host:
        said = host.stdout.readline()
        host.kill()
    assert said == b"held\n"
    with lock.open() as file:
        await asyncio.wait_for(asyncio.to_thread(fcntl.flock, file, fcntl.LOCK_EX), 60)
