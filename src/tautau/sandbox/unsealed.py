"""No sandbox: a clean environment and resource limits, but the host's files and network."""

import contextlib
from collections.abc import AsyncIterator, Callable

from tautau.sandbox.base import PYTHON, Job, Mount, environment, limited
from tautau.sandbox.process import Process, spawn
from tautau.sandbox.scratch import scratch


class Unsealed:
    name = "none"
    python = str(PYTHON)

    def place(self, mount: Mount) -> str:
        return str(mount.host)

    @contextlib.asynccontextmanager
    async def run(self, job: Job, output: Callable[[bytes], None]) -> AsyncIterator[Process]:
        # A cap on processes would count all the user's others too.
        argv = limited(job, count_processes=False)
        with scratch() as folder:
            env = environment(job, str(folder))
            async with spawn(argv, env, job.cwd, output, cpus=job.cpus) as process:
                yield process
