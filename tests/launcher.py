"""Runs the real command in a fork of a process that has done the importing already.

Starting Python costs far more than most commands do. A fork is still a process of its own, with its
own folder, environment, streams and exit status, and nothing of one command reaches the next.
"""

import atexit
import gc
import json
import os
import runpy
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path

SECONDS = 400
# Extras are left out, so that a command that needs one imports it as it would for a user.
IMPORTED = """
    tautau.cli.main tautau.cli.progress
    tautau.engagement.building.build tautau.engagement.findings.report
    tautau.evaluation.review tautau.formats.writing tautau.grading.judge
    tautau.domains.official.retail.domain tautau.domains.official.mock.domain
    aiohttp.web dulwich.repo dulwich.index genai_prices.data
"""
DRAWN = "shop@7"  # drawn once, and each fork has its own copy


def launch(words, folder, env):
    """The command's exit status, output and errors."""
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        ours, theirs = socket.socketpair()
        with ours, ours.makefile("rw") as channel:
            with theirs:
                socket.send_fds(_server(), [b"!"], [theirs.fileno(), out.fileno(), err.fileno()])
            print(json.dumps([words, str(folder), env]), file=channel, flush=True)
            ours.settimeout(SECONDS)
            command = int(channel.readline())
            try:
                status = int(channel.readline())
            except BaseException:
                os.kill(command, signal.SIGKILL)
                raise
        out.seek(0)
        err.seek(0)
        return status, out.read(), err.read()


@cache
def _server():
    ours, theirs = socket.socketpair()
    home = tempfile.TemporaryDirectory()
    with theirs:
        env = {"PATH": os.environ["PATH"], "HOME": home.name}
        server = subprocess.Popen([sys.executable, "-P", __file__], stdin=theirs, env=env)
    for step in (home.cleanup, server.wait, ours.close):  # in reverse
        atexit.register(step)
    return ours


def _prepare():
    from tautau.domains import registry

    load, drawn = registry.load_domain, registry.load_domain(DRAWN)

    def load_domain(name, **options):
        is_plain = not any(value for key, value in options.items() if key != "data_dir")
        return drawn if name == DRAWN and is_plain else load(name, **options)

    registry.load_domain = load_domain
    assert drawn.digest and drawn.samples()  # these stage its tasks
    assert all(tool.parameters for tool in drawn.toolkits["agent"])
    for name in IMPORTED.split():
        import_module(name)
    gc.freeze()


def _serve():
    """Forks a watcher for each request, until the tests hang up."""
    requests = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    while files := socket.recv_fds(requests, 1, 3)[1]:
        if not os.fork():
            requests.close()
            _watch(*files)
        for file in files:
            os.close(file)
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
    with suppress(ChildProcessError):
        while True:
            os.wait()


def _watch(channel, out, err):
    with open(channel, "rb+", buffering=0) as talk:
        request = json.loads(socket.socket(fileno=os.dup(channel)).makefile().readline())
        if command := os.fork():
            talk.write(b"%d\n" % command)
            talk.write(b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(command, 0)[1]))
            os._exit(0)
    for file, stream in ((out, 1), (err, 2)):
        os.dup2(file, stream)
        os.close(file)
    _become(*request)


def _become(words, folder, env):
    """As `python -m tautau` would start, and end."""
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(env)
    tempfile.tempdir = None
    sys.argv[1:] = words
    sys.path.insert(0, str(Path.cwd()))
    runpy.run_module("tautau", run_name="__main__", alter_sys=True)
    sys.exit()


if __name__ == "__main__":
    _prepare()
    _serve()
