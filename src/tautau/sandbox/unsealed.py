"""No sandbox: a clean environment and resource limits, but the host's files and network."""

import contextlib
import os
from collections.abc import AsyncIterator, Callable

from tautau.sandbox.base import PYTHON, Job, Mount, environment, limited
from tautau.sandbox.process import Process, spawn
from tautau.sandbox.scratch import scratch

# Waits on a pipe that only we hold open, so that the job's processes end even if we are killed.
_LIFELINE = '( (read _ </dev/fd/{}; kill -s KILL 0) >/dev/null 2>&1 & ); exec "$@"'


class Unsealed:
    name = "none"
    python = str(PYTHON)

    def place(self, mount: Mount) -> str:
        return str(mount.host)

    @contextlib.asynccontextmanager
    async def run(self, job: Job, output: Callable[[bytes], None]) -> AsyncIterator[Process]:
        # A cap on processes would count all the user's others too.
        theirs, ours = os.pipe()
        argv = ["/bin/sh", "-c", _LIFELINE.format(theirs), "sh"]
        argv += limited(job, count_processes=False)
        with open(theirs), open(ours, "w"), scratch() as folder:
            env = environment(job, str(folder))
            async with spawn(
                argv, env, job.cwd, output, cpus=job.cpus, pass_fds=[theirs]
            ) as process:
                yield process
