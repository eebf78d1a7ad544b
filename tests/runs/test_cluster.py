import subprocess

import pytest

from tests.support import ROOT

PRIVATE = """
import asyncio, contextlib, os
from benchmarks.faults import left_running, raise_loopback
from tautau.errors import InputError
from tautau.runs.cluster import pool, require_ray

class Fragile:
    async def greet(self, mark):
        if not os.path.exists(mark):
            open(mark, "w").close()
            os._exit(1)
        return os.environ["GREETING"], os.environ["HOME"]

async def main():
    async with pool(None, 1, 2, {"GREETING": "Hello"}, (said := []).append) as workers:
        workers.start(lambda: contextlib.nullcontext(Fragile()))
        greeting = await workers.call("greet", os.path.abspath("mark"))
    print(said)
    print(*greeting)

raise_loopback()
for address in ("127.0.0.1:6390", "head"):
    try:
        require_ray(address)
    except InputError as error:
        print(error)
asyncio.run(main())
print(left_running())
"""


@pytest.mark.long
def test_a_private_ray_replaces_a_lost_worker_and_leaves_nothing_running(cli, isolation):
    env = cli.env | {"PYTHONPATH": str(ROOT)}
    (cli.folder / "home").mkdir()
    command = [*isolation, "-c", PRIVATE]
    done = subprocess.run(command, cwd=cli.folder, env=env, capture_output=True, timeout=900)
    assert done.returncode == 0, done.stderr.decode()
    refused, malformed, lost, greeting, left = done.stdout.decode().splitlines()
    assert "cannot be reached" in refused and "write HOST:PORT" in malformed
    assert "a worker was lost" in lost
    assert (greeting, left) == (f"Hello {env['HOME']}", "[]")
