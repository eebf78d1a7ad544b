import asyncio
import fcntl

from tautau.sandbox.base import MIB, PYTHON, Job, Mount
from tautau.sandbox.bubblewrap import Bubblewrap


async def shell(script, mounts=(), hidden=(), **limits):
    printed = bytearray()
    job = Job(["/bin/sh", "-c", script], "/", mounts, **limits)
    async with Bubblewrap(hidden).run(job, printed.extend) as process:
        await process.wait()
    return printed.decode()


async def test_a_hidden_path_stays_hidden_inside_a_mount(sandbox, tmp_path):
    """As when tautau is installed among a harness's packages."""
    for name in ("tautau/rules.py", "harness/main.py", ".env"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(f"<{name}>")
    script, mounts = "cat /m/*/* /m/.env 2>/dev/null", [Mount(tmp_path, "/m")]
    assert await shell(script, mounts) == "<harness/main.py><tautau/rules.py><.env>"
    hidden = [tmp_path / "tautau", tmp_path / ".env"]
    assert await shell(script, mounts, hidden) == "<harness/main.py>"


async def test_no_installed_package_can_be_imported(sandbox):
    assert "No module named 'pip'" in await shell(f"{PYTHON} -c 'import pip'")


async def test_scratch_space_is_bounded(sandbox):
    script = "head -c 9000000 /dev/zero > /tmp/big; wc -c < /tmp/big"
    assert int((await shell(script, scratch=MIB)).split()[-1]) <= 2 * MIB


async def test_nothing_outlives_the_job(sandbox, tmp_path):
    (lock := tmp_path / "lock").touch()
    daemon = (
        "import fcntl, os, time; os.fork() and time.sleep(600); os.setsid(); "
        "fcntl.flock(f := open('/m/lock'), fcntl.LOCK_EX); os.write(0, b'held\\n'); time.sleep(600)"
    )
    job = Job([str(PYTHON), "-c", daemon], "/", [Mount(tmp_path, "/m")])
    async with Bubblewrap().run(job, print) as process:
        assert await process.reader.readline() == b"held\n"
    with lock.open() as file:  # the lock comes free only when its holder is dead
        await asyncio.wait_for(asyncio.to_thread(fcntl.flock, file, fcntl.LOCK_EX), 30)
